"""Convolutions."""

from typing import Annotated, Any

from dialect_stablehlo.attribute_kinds import list_text, parse_integers
from dialect_stablehlo.attributes import ConvDimensionNumbers
from dialect_stablehlo.base import SIGNATURE, PureOp, reported
from dialect_stablehlo.constraints import AnyTensor, I64Table, IntTensor, Tensor, static_shape
from dialect_stablehlo.products import PrecisionConfig, check_precision_config
from dialect_stablehlo.quantization import check_product
from dialect_stablehlo.shapes import (
    Dim,
    Shape,
    check_axes,
    check_length,
    check_shape,
    element_of,
    is_quantized,
    quantized_axis,
    require,
    shape_of,
)
from dialect_stablehlo.windows import pairs_in, window_positions
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OpParser, OpPrinter, Result
from dialecta.ir import DenseBoolArrayAttr, DenseI64ArrayAttr, DenseIntElementsAttr, Operation

_WINDOW_KEYS = ("stride", "pad", "lhs_dilate", "rhs_dilate", "reverse")
_layouts = ext.Syntax(
    ConvDimensionNumbers.parse_layouts,
    lambda printer, numbers: printer.write(ConvDimensionNumbers(numbers).layouts_text()),
)


class Window(ext.Directive):
    """`{stride = [2], pad = [[0, 1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [false]}`, each optional."""

    @staticmethod
    def parse(parser: OpParser) -> tuple[Any, ...]:
        found: dict[str, Any] = {}

        def pair() -> list[int]:
            start, numbers = parser.position, parse_integers(parser)
            if len(numbers) != 2:
                raise parser.error(f"Expected array with 2 elements, got {len(numbers)} elements instead", start)
            return numbers

        parser.expect("{")
        while not parser.accept("}"):
            start, key = parser.position, parser.parse_keyword()
            if key not in _WINDOW_KEYS or key in found:
                raise parser.error(f"Unexpected keyword {key}", start)
            parser.expect("=")
            found[key] = parser.parse_list(pair, "[]") if key == "pad" else parse_integers(parser)
            if not parser.peek("}"):
                parser.expect(",")
        return tuple(map(found.get, _WINDOW_KEYS))

    @staticmethod
    def print(printer: OpPrinter, op: Operation, *attributes: Any) -> None:
        entries = []
        for key, value in zip(_WINDOW_KEYS, attributes, strict=True):
            if value is not None:
                items = map(list_text, pairs_in(key, value)) if key == "pad" else value
                entries.append(f"{key} = {list_text(items).lower()}")
        printer.write(f"{{{', '.join(entries)}}}")


class _Convolving(PureOp):
    result: Result[AnyTensor]
    lhs: Operand[Tensor]
    rhs: Operand[AnyTensor]


class _Windowed(PureOp):
    dimension_numbers: Attr[Annotated[ConvDimensionNumbers, _layouts]]
    feature_group_count: Attr[Annotated[ext.I64Attr, ext.at_least(1)]]
    batch_group_count: Attr[Annotated[ext.I64Attr, ext.at_least(1)]]
    window_strides: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    lhs_dilation: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    rhs_dilation: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    window_reversal: Attr[DenseBoolArrayAttr | None] = ext.attribute(default=None)
    precision_config: Attr[PrecisionConfig | None] = ext.attribute(default=None)

    def check_convolution(self, padding: DenseIntElementsAttr | None, *, is_padding_known: bool = True) -> None:
        lhs, rhs = shape_of(self.operands[0]), shape_of(self.operands[1])
        layouts, rank = ConvDimensionNumbers(self.dimension_numbers).layouts, len(lhs)
        require(len(rhs) == rank, "expects convolution arguments to have same number of dimensions.")
        for name, layout in zip(("input", "kernel", "output"), layouts, strict=True):
            check_length(f"the {name} dimension-numbers", layout, rank)
            check_axes(f"the {name} dimension-numbers", layout, rank)
        self._check_elements(kernel_axis=layouts[1][1], output_axis=layouts[2][1])
        check_precision_config(self.precision_config)
        if self.window_reversal:
            check_length("window-reversal", self.window_reversal.values, rank - 2)
        batch, features, *space = [lhs[axis] for axis in layouts[0]]
        inputs, outputs, *window = [rhs[axis] for axis in layouts[1]]
        self._check_groups(batch, features, inputs, outputs)
        places = window_positions(space, window, self.window_strides, padding, self.lhs_dilation, self.rhs_dilation)
        dims: Shape = [batch.map(lambda size: size // self.batch_group_count.value), outputs]
        dims += places if is_padding_known else [Dim()] * len(places)
        check_shape("return type", [dims[layouts[2].index(axis)] for axis in range(rank)], self.results[0])

    def _check_elements(self, kernel_axis: int, output_axis: int) -> None:
        lhs, rhs, result = map(element_of, [*self.operands[:2], self.results[0]])
        require(
            lhs is rhs or is_quantized(lhs) or is_quantized(rhs),
            f"expects lhs and rhs to have compatible element type. Got: '{lhs}' and '{rhs}'",
        )
        require(
            quantized_axis(rhs) in (None, kernel_axis),
            "quantization dimension of rhs should be same with kernel_output_feature_dimension",
        )
        require(
            quantized_axis(result) in (None, output_axis),
            "quantization dimension of result should be same with output_feature_dimension",
        )
        check_product(lhs, rhs, result)

    def _check_groups(self, batch: Dim, features: Dim, inputs: Dim, outputs: Dim) -> None:
        counts = {"feature": self.feature_group_count.value, "batch": self.batch_group_count.value}
        require(
            1 in counts.values(), "expects batch_group_count and feature_group_count not to be both greater than 1."
        )
        for name, dim, kind in (
            ("input batch", batch, "batch"),
            ("input feature", features, "feature"),
            ("kernel output feature", outputs, "batch"),
            ("kernel output feature", outputs, "feature"),
        ):
            require(
                not (dim.size or 0) % counts[kind],
                f"expects {name} dimension ({dim}) to be divisible by {kind}_group_count ({counts[kind]}).",
            )
        require(
            inputs.fits(features.map(lambda size: size // counts["feature"])),
            f"expects input feature dimension ({features}) / feature_group_count = "
            f"kernel input feature dimension ({inputs}). Got feature_group_count = {counts['feature']}.",
        )


class ConvolutionOp(
    _Windowed,
    _Convolving,
    name="convolution",
    format="""`(` operands `)` `dim_numbers` `=` $dimension_numbers `,` `window` `=`
        custom<Window>($window_strides, $padding, $lhs_dilation, $rhs_dilation, $window_reversal)"""
    + SIGNATURE,
    directives=[Window],
):
    """The products of a kernel with each place of a window over the input."""

    padding: Attr[I64Table | None] = ext.attribute(default=None)

    @reported
    def verify_signature(self) -> None:
        self.check_convolution(self.padding)


class _PaddedByOperand(_Convolving):
    result: Result[Tensor]
    rhs: Operand[Tensor]
    padding: Operand[Annotated[IntTensor, static_shape]]


class DynamicConvOp(_Windowed, _PaddedByOperand, name="dynamic_conv"):
    """A `convolution` whose padding is a value."""

    @reported
    def verify_invariants(self) -> None:
        known = self.padding.constant
        padding = known if isinstance(known, DenseIntElementsAttr) else None
        self.check_convolution(padding, is_padding_known=padding is not None)
        check_shape("padding", [Dim(self.lhs.type.rank - 2), Dim(2)], self.padding)

    def is_speculatable(self) -> bool:
        return False
