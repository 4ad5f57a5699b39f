"""Ops that make tensors from nothing."""

from collections.abc import Sequence
from typing import Annotated

from dialect_stablehlo.base import SIGNATURE, HloOp, PureOp, ShapeFromOperandOp, reported
from dialect_stablehlo.constraints import (
    AnyTensor,
    ShapeTensor,
    Tensor,
    complex_,
    floating,
    integer,
    quantized,
    static_shape,
    tensor_of,
)
from dialect_stablehlo.shapes import (
    Dim,
    Shape,
    bit_width,
    check_axis,
    check_shape,
    constant_integers,
    element_of,
    is_quantized,
    require,
    shape_of,
    static,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OperationState, OpParser, OpPrinter, Result
from dialecta.ir import ElementsAttr, IntegerType, RankedTensorType, TensorType, Type, Value


class TensorConstant(ext.Operation, traits=[ext.ConstantLike, ext.Pure]):
    """The constants of StableHLO, CHLO and Shardy."""

    prints_from_signature = True
    value: Attr[ElementsAttr]
    output: Result[Annotated[TensorType, static_shape]] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [self.value.type]

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        """A quantized constant is given as the signless integers that store it."""
        (given,), (output,) = inferred, actual
        if is_quantized(element_of(output)) and isinstance(given, RankedTensorType):
            is_storage = given.element_type is IntegerType.get_signless(bit_width(element_of(output)), self.context)
            return is_storage and given.shape == RankedTensorType(output).shape
        return given is output

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        if not parser.accept("("):
            state.attributes = parser.parse_attribute_dict()
            state.attributes["value"] = value = parser.parse_attribute_of(ElementsAttr)
            state.types = [value.type]
            return
        parser.expect(")")
        if parser.accept("<"):
            state.attributes = parser.parse_attribute_dict()
            parser.expect(">")
        state.attributes |= parser.parse_attribute_dict()
        for token in (":", "(", ")", "->"):
            parser.expect(token)
        state.types = parser.parse_result_types()

    def print_custom(self, printer: OpPrinter) -> None:
        if self.value.type != self.output.type:
            printer.print_generic_form(self)
        else:
            printer.print_attribute_dict(self.discardable_attributes)
            printer.print(" ", self.value)


class ConstantOp(TensorConstant, HloOp, name="constant"):
    """A tensor that is given in full."""

    output: Result[Annotated[AnyTensor, static_shape]] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["c" if isinstance(element_of(self.output), IntegerType) else "cst"]


def shape_from_operand(name: str, sizes: Value, result: Value) -> Shape:
    """All that is known of the shape of `result`, for each of whose dimensions `sizes` must have an element."""
    shape = shape_of(result)
    rank = len(shape)
    require(shape_of(sizes) == [Dim(rank)], f"{name} must have as many elements as the result has dimensions ({rank})")
    known = constant_integers(sizes)
    if known is None:
        return shape
    require(min(known, default=0) >= 0, f"{name} must not be negative")
    check_shape("return type", static(known), result)
    return static(known)


class IotaOp(PureOp, name="iota", format="`dim` `=` $iota_dimension attr-dict `:` type($output)"):
    """Each element is its own index along one dimension."""

    output: Result[Annotated[RankedTensorType, tensor_of(integer | floating | complex_ | quantized), static_shape]]
    iota_dimension: Attr[ext.I64Attr]

    @reported
    def verify_signature(self) -> None:
        require(self.output.type.rank, "does not support scalars.")
        check_axis("iota dimension", self.iota_dimension.value, self.output.type.rank)


class DynamicIotaOp(
    ShapeFromOperandOp, name="dynamic_iota", format="$output_shape `,` `dim` `=` $iota_dimension" + SIGNATURE
):
    """An `iota` whose shape is a value."""

    result: Result[Tensor]
    output_shape: Operand[ShapeTensor]
    iota_dimension: Attr[ext.I64Attr]

    @reported
    def verify_invariants(self) -> None:
        check_axis("iota dimension", self.iota_dimension.value, self.result.type.rank)
        shape_from_operand("output_shape", self.output_shape, self.result)
