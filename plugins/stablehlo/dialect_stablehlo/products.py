"""Products of tensors."""

from collections.abc import Sequence
from typing import Annotated

from dialect_stablehlo.attribute_kinds import list_text, parse_integers
from dialect_stablehlo.attributes import DotAlgorithm, DotDimensionNumbers, PrecisionAttr
from dialect_stablehlo.base import SIGNATURE, PureOp, reported
from dialect_stablehlo.constraints import AnyTensor, Tensor, array_of
from dialect_stablehlo.quantization import check_contracted_weights, check_product
from dialect_stablehlo.shapes import (
    Dim,
    Shape,
    check_axes,
    check_shape,
    element_of,
    require,
    shape_of,
    shapes_fit,
    without,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OpParser, OpPrinter, Result
from dialecta.ir import ArrayAttr, Attribute, Operation, StringAttr


def _parse_precisions(parser: OpParser) -> ArrayAttr:
    return ArrayAttr.get(parser.parse_list(lambda: parser.parse_attribute_of(PrecisionAttr), "[]"), parser.context)


def _print_precisions(printer: OpPrinter, config: ArrayAttr) -> None:
    printer.write(list_text([PrecisionAttr(precision).value for precision in config]))


PrecisionConfig = Annotated[
    ArrayAttr, array_of(PrecisionAttr, "Precision Config attribute"), ext.Syntax(_parse_precisions, _print_precisions)
]


def check_precision_config(config: ArrayAttr | None) -> None:
    require(config is None or len(config) <= 2, "expects precision config to be empty or have <= 2 elements.")


def contracted_shape(
    lhs: Shape, rhs: Shape, batching: Sequence[Sequence[int]], summed: Sequence[Sequence[int]]
) -> Shape:
    """The batch dimensions, then the free ones of each side. `batching` and `summed` have a list for each side."""
    for kind, (left, right) in (("batching", batching), ("contracting", summed)):
        require(len(left) == len(right), f"lhs and rhs should have the same number of {kind} dimensions")
    used = [[*batching[side], *summed[side]] for side in range(2)]
    check_axes("lhs_batching_dimensions and lhs_contracting_dimensions", used[0], len(lhs))
    check_axes("rhs_batching_dimensions and rhs_contracting_dimensions", used[1], len(rhs))
    for kind, (left, right) in (("batching", batching), ("contracting", summed)):
        require(
            shapes_fit([lhs[axis] for axis in left], [rhs[axis] for axis in right]),
            f"{kind} dimension sizes must match for lhs/rhs",
        )
    batch = [Dim.refined(lhs[left], rhs[right]) for left, right in zip(*batching, strict=True)]
    return batch + without(lhs, used[0]) + without(rhs, used[1])


class _Product(PureOp):
    result: Result[AnyTensor]
    lhs: Operand[Tensor]
    rhs: Operand[AnyTensor]


class DotOp(_Product, name="dot", format="$lhs `,` $rhs (`,` `precision` `=` $precision_config^)?" + SIGNATURE):
    """The product of vectors or matrices."""

    precision_config: Attr[PrecisionConfig | None] = ext.attribute(default=None)

    @reported
    def verify_signature(self) -> None:
        lhs, rhs = shape_of(self.lhs), shape_of(self.rhs)
        check_precision_config(self.precision_config)
        require({len(lhs), len(rhs)} <= {1, 2}, "expected both lhs/rhs ranks to be either 1 or 2")
        check_shape("return type", contracted_shape(lhs, rhs, [(), ()], [[len(lhs) - 1], [0]]), self.result)


def _parse_sides(parser: OpParser) -> tuple[list[int], list[int]]:
    parser.expect("=")
    left = parse_integers(parser)
    parser.expect("x")
    return left, parse_integers(parser)


class DotOptions(ext.Directive):
    """`batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [...], algorithm = <...>`"""

    @staticmethod
    def parse(parser: OpParser) -> tuple[Attribute | None, ...]:
        batching: tuple[list[int], list[int]] = [], []
        if parser.accept("batching_dims"):
            batching = _parse_sides(parser)
            parser.expect(",")
        parser.expect("contracting_dims")
        numbers = DotDimensionNumbers.get(*batching, *_parse_sides(parser), context=parser.context)
        config, has_more = None, parser.accept(",")
        if has_more and parser.accept("precision"):
            parser.expect("=")
            config, has_more = _parse_precisions(parser), parser.accept(",")
        if not has_more:
            return numbers, config, None
        parser.expect("algorithm")
        parser.expect("=")
        return numbers, config, parser.parse_attribute_of(DotAlgorithm)

    @staticmethod
    def print(
        printer: OpPrinter, op: Operation, numbers: Attribute, config: ArrayAttr | None, algorithm: Attribute | None
    ) -> None:
        batching, summed = paired_dimensions(DotDimensionNumbers(numbers))
        if any(batching):
            printer.write(f"batching_dims = {' x '.join(map(list_text, batching))}, ")
        printer.write(f"contracting_dims = {' x '.join(map(list_text, summed))}")
        if config is not None:
            printer.write(", precision = ")
            _print_precisions(printer, config)
        if algorithm is not None:
            printer.write(", algorithm = " + printer.stripped_text(algorithm))


def paired_dimensions(numbers: DotDimensionNumbers) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
    return (
        [numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions],
        [numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions],
    )


class DotGeneralOp(
    _Product,
    name="dot_general",
    format="$lhs `,` $rhs `,` custom<DotOptions>($dot_dimension_numbers, $precision_config, $algorithm)" + SIGNATURE,
    directives=[DotOptions],
):
    """A batch of products that sum over any dimensions."""

    dot_dimension_numbers: Attr[DotDimensionNumbers]
    precision_config: Attr[PrecisionConfig | None] = ext.attribute(default=None)
    algorithm: Attr[DotAlgorithm | None] = ext.attribute(default=None)

    @reported
    def verify_signature(self) -> None:
        check_precision_config(self.precision_config)
        require(
            self.algorithm is None or all(PrecisionAttr(x).value == "DEFAULT" for x in self.precision_config or ()),
            "must specify DEFAULT precision config when algorithm is set",
        )
        pairs = paired_dimensions(DotDimensionNumbers(self.dot_dimension_numbers))
        check_shape("return type", contracted_shape(shape_of(self.lhs), shape_of(self.rhs), *pairs), self.result)
        check_contracted_weights(element_of(self.rhs), pairs[1][1])
        check_product(element_of(self.lhs), element_of(self.rhs), element_of(self.result))


class EinsumOp(_Product, name="einsum", format="$lhs `,` $rhs `,` `config` `=` $einsum_config" + SIGNATURE):
    """A product in Einstein's notation."""

    result: Result[Tensor]
    rhs: Operand[Tensor]
    einsum_config: Attr[StringAttr]


class UnaryEinsumOp(PureOp, name="unary_einsum", format="$operand `,` `config` `=` $einsum_config" + SIGNATURE):
    """A sum or a transposition in Einstein's notation."""

    result: Result[Tensor]
    operand: Operand[Tensor]
    einsum_config: Attr[StringAttr]
