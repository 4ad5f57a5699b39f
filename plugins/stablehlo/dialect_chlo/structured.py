"""Constants, and the ops that work along a dimension."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from dialect_chlo.attributes import CHLO, PrecisionAttr, RaggedDotDimensionNumbers
from dialect_chlo.functions import ChloOp
from dialect_stablehlo.attribute_kinds import list_text
from dialect_stablehlo.base import TensorOp, reported
from dialect_stablehlo.constants import TensorConstant
from dialect_stablehlo.constraints import AnyTensor, IntTensor, MaybeUnrankedTensor, Tensor, array_of, static_shape
from dialect_stablehlo.control_flow import returned_types
from dialect_stablehlo.products import check_precision_config, contracted_shape
from dialect_stablehlo.shapes import (
    Dim,
    all_types_fit,
    check_axes,
    check_axis,
    check_shape,
    element_of,
    require,
    shape_of,
    shapes_fit,
    tensor,
    without,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OperationState, OpParser, OpPrinter, Region, Result, Results
from dialecta.ir import (
    ArrayAttr,
    BlockArgument,
    BoolAttr,
    DenseI32ArrayAttr,
    IntegerAttr,
    IntegerType,
    ShapedType,
    Type,
)


class ConstantOp(TensorConstant, dialect=CHLO, name="constant"):
    """A tensor that is given in full."""

    output: Result[Annotated[Tensor, static_shape]] = ext.result(infer_type=True)


class ConstantLikeOp(ChloOp, name="constant_like"):
    """One number, repeated in the shape of the operand."""

    value: Attr[ext.TypedAttr]
    operand: Operand[MaybeUnrankedTensor]
    result: Result[MaybeUnrankedTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [ShapedType(self.operand.type).with_element_type(self.value.type)]


class TopKOp(
    ChloOp,
    name="top_k",
    format="""`(` $operand `,` `k` `=` $k `)` attr-dict `:`
        type($operand) `->` ` ` `(` type($values) `,` type($indices) `)`""",
):
    """The `k` greatest elements along the last dimension, and their indices."""

    operand: Operand[MaybeUnrankedTensor]
    k: Attr[ext.I64Attr]
    values: Result[MaybeUnrankedTensor] = ext.result(infer_type=True)
    indices: Result[MaybeUnrankedTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        values, k = ShapedType(self.operand.type), self.k.value
        if values.has_rank:
            shape = shape_of(values)
            require(shape, "operand's rank must be at least 1")
            require(shape[-1].holds(k), f"operand's last dimension must be at least {k}")
            values = tensor([*shape[:-1], Dim(k)], values.element_type)
        return [values, values.with_element_type(IntegerType.get_signless(32, self.context))]


class RaggedDotOp(ChloOp, name="ragged_dot"):
    """A product in which one dimension of `lhs` is cut into groups of the given sizes."""

    result: Result[AnyTensor]
    lhs: Operand[AnyTensor]
    rhs: Operand[AnyTensor]
    group_sizes: Operand[IntTensor]
    ragged_dot_dimension_numbers: Attr[RaggedDotDimensionNumbers]
    precision_config: Attr[Annotated[ArrayAttr, array_of(PrecisionAttr, "Precision Config attribute")] | None] = (
        ext.attribute(default=None)
    )

    @reported
    def verify_signature(self) -> None:
        numbers = RaggedDotDimensionNumbers(self.ragged_dot_dimension_numbers)
        lhs, rhs, sizes = shape_of(self.lhs), shape_of(self.rhs), shape_of(self.group_sizes)
        batching = [numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions]
        summed = [numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions]
        check_precision_config(self.precision_config)
        require(sizes, "expected group_sizes to have rank at least 1")
        require(len(numbers.lhs_ragged_dimensions) == 1, "There must be exactly one ragged dimension in the lhs.")
        (ragged,), groups = numbers.lhs_ragged_dimensions, numbers.rhs_group_dimensions
        check_axis("lhs ragged dimension", ragged, len(lhs))
        used = [*batching[1], *summed[1]]
        check_axes("the rhs group, batching and contracting dimensions", [*groups, *used], len(rhs))
        shape = contracted_shape(lhs, rhs, batching, summed)
        free = [axis for axis in range(len(lhs)) if axis not in (*batching[0], *summed[0])]
        outer = [*batching[0], *(summed[0] if ragged in summed[0] else free)]
        prefix = [lhs[axis] for axis in outer[: outer.index(ragged)]]
        require(
            len(sizes) == 1 or shapes_fit(prefix, sizes[:-1]),
            f"expected group_sizes to have rank 1, or the shape {list_text([*prefix, 'groups'])}",
        )
        if ragged in (*batching[0], *summed[0]):
            require(not groups, "There must be zero group dimensions in the rhs when the ragged one is not free.")
            shape = sizes[-1:] * (ragged in summed[0]) + shape
        else:
            require(
                len(groups) == 1, "There must be exactly one group dimension in the rhs when the ragged one is free."
            )
            require(rhs[groups[0]].fits(sizes[-1]), "rhs group dimension is expected to have one index for each group")
            shape = shape[: len(shape) - len(rhs) + len(used)] + without(rhs, [*groups, *used])
        check_shape("return type", shape, self.result)


class ScanOp(TensorOp, dialect=CHLO, name="scan", traits=[ext.RecursiveMemoryEffects, ext.IsolatedFromAbove]):
    """Runs its body on each slice of the inputs along a dimension, and carries values from one to the next."""

    outputs: Results[AnyTensor]
    carries: Results[AnyTensor]
    inputs: Operands[AnyTensor]
    inits: Operands[AnyTensor]
    dimension: Attr[Annotated[ext.I64Attr, ext.at_least(0)]]
    scan_dim_size: Attr[ext.I64Attr | None] = ext.attribute(default=None)
    is_reverse: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    is_associative: Attr[BoolAttr | None] = ext.attribute(default=None)
    body: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        axis, slices = self.dimension.value, []
        length = Dim(None if self.scan_dim_size is None else self.scan_dim_size.value)
        require(self.inputs or self.outputs, "at least one of inputs or outputs must be present")
        for value in (*self.inputs, *self.outputs):
            shape = shape_of(value)
            check_axis("scan dimension", axis, len(shape))
            require(length.fits(shape[axis]), "scan dimension must have one size in all inputs and outputs")
            length = length.refined(shape[axis])
            slices.append(tensor(without(shape, [axis]), element_of(value)))
        count, carried = len(self.inputs), list(self.inits.types)
        require(all_types_fit(carried, self.carries.types), "the carries must have the types of the inits")
        require(
            all_types_fit([*slices[:count], *carried], self.body.entry.arguments.types),
            "the body must take a slice of each input, and then the carries",
        )
        require(
            all_types_fit([*slices[count:], *carried], returned_types(self.body)),
            "the body must return a slice of each output, and then the carries",
        )

    def result_names(self) -> Sequence[str | None]:
        """Numbers, where an op with two groups of results would by default have their names."""
        return ()

    def argument_names(self, region: Region) -> Mapping[BlockArgument, str]:
        arguments = [] if region.is_empty else region.entry.arguments
        return {value: "input" if index < len(self.inputs) else "carry" for index, value in enumerate(arguments)}

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        inputs = parser.parse_operands("()")
        parser.expect("inits")
        inits = parser.parse_operands("()")
        parser.expect("dimension")
        parser.expect("=")
        dimension = IntegerAttr.get(IntegerType.get_signless(64, parser.context), parser.parse_integer())
        state.attributes = {**parser.parse_attribute_dict_with_keyword(), "dimension": dimension}
        state.regions = [parser.parse_region()]
        parser.expect(":")
        start, signature = parser.position, parser.parse_function_type()
        state.operands, state.types = parser.resolve_all(inputs + inits, signature.inputs, start), signature.results
        if len(state.types) < len(inits):
            raise parser.error("expected a result for each init", start)
        for name, count in (
            ("operandSegmentSizes", len(inputs)),
            ("resultSegmentSizes", len(state.types) - len(inits)),
        ):
            state.attributes[name] = DenseI32ArrayAttr.get([count, len(inits)], parser.context)

    def print_custom(self, printer: OpPrinter) -> None:
        inputs, inits = printer.names(self.inputs), printer.names(self.inits)
        printer.write(f"({inputs}) inits ({inits}) dimension={self.dimension.value} ")
        elided = ("dimension", "operandSegmentSizes", "resultSegmentSizes")
        printer.print_attribute_dict(dict(self.attributes.items()), elided, keyword=True)
        printer.write(" ")
        printer.print_region(self.body)
        printer.write(" : ")
        printer.print_functional_type(self)
