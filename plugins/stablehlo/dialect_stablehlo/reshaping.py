"""Ops that arrange the same elements in another shape."""

import math
from collections.abc import Sequence

from dialect_stablehlo.base import SIGNATURE, PureOp, ShapeFromOperandOp, one_type, reported
from dialect_stablehlo.constants import shape_from_operand
from dialect_stablehlo.constraints import AnyTensor, IntTensor, ShapeTensor, SizedTensor, Tensor
from dialect_stablehlo.quantization import check_broadcast, check_reshaped, check_transposed, transposed
from dialect_stablehlo.shapes import (
    Dim,
    Shape,
    check_axes,
    check_axis,
    check_length,
    check_same_elements,
    element_of,
    is_quantized,
    require,
    shape_of,
    shapes_fit,
    static,
    tensor,
    without,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OpParser, OpPrinter, Result, UnresolvedOperand
from dialecta.ir import DenseI64ArrayAttr, IntegerType, Operation, Type, Value


class OperandsAndComma(ext.Directive):
    """Operands that each have a comma after them, because a keyword follows."""

    @staticmethod
    def parse(parser: OpParser) -> list[UnresolvedOperand]:
        operands = []
        while operand := parser.parse_optional_operand():
            operands.append(operand)
            parser.expect(",")
        if not operands:
            parser.accept(",")
        return operands

    @staticmethod
    def print(printer: OpPrinter, op: Operation, values: Sequence[Value]) -> None:
        printer.write(printer.names(values) + "," if values else "")


def _check_reshape(operand: Value, result: Value, shape: Shape) -> None:
    check_same_elements(operand, result)
    before, after = ([dim.size for dim in dims] for dims in (shape_of(operand), shape))
    if None not in before + after:
        given, made = (math.prod([size or 0 for size in sizes]) for sizes in (before, after))
        require(
            given == made, f"number of output elements ({made}) doesn't match expected number of elements ({given})"
        )
    check_reshaped(operand, result)


class ReshapeOp(PureOp, name="reshape", format="$operand" + SIGNATURE):
    """The same elements, in row-major order, in another shape."""

    result: Result[SizedTensor]
    operand: Operand[AnyTensor]

    @reported
    def verify_signature(self) -> None:
        _check_reshape(self.operand, self.result, shape_of(self.result))


class DynamicReshapeOp(ShapeFromOperandOp, name="dynamic_reshape", format="operands" + SIGNATURE):
    """A `reshape` whose shape is a value."""

    result: Result[AnyTensor]
    operand: Operand[AnyTensor]
    output_shape: Operand[ShapeTensor]

    @reported
    def verify_invariants(self) -> None:
        _check_reshape(self.operand, self.result, shape_from_operand("output_shape", self.output_shape, self.result))


class BroadcastOp(
    PureOp,
    name="broadcast",
    traits=[ext.SameOperandsAndResultElementType],
    format="$operand `,` `sizes` `=` $broadcast_sizes" + SIGNATURE,
):
    """Repeats a tensor along new leading dimensions."""

    operand: Operand[Tensor]
    broadcast_sizes: Attr[DenseI64ArrayAttr]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [tensor(static(self.broadcast_sizes) + shape_of(self.operand), element_of(self.operand))]


def _check_broadcast_in_dim(operand: Value, axes: Sequence[int], result: Value, after: Shape) -> None:
    check_same_elements(operand, result)
    before = shape_of(operand)
    require(
        len(axes) == len(before), f"broadcast_dimensions size ({len(axes)}) does not match operand rank ({len(before)})"
    )
    check_axes("broadcast_dimensions", axes, len(after))
    for index, (dim, axis) in enumerate(zip(before, axes, strict=True)):
        require(
            dim.size in (None, 1) or dim.fits(after[axis]),
            f"size of operand dimension {index} ({dim}) is not equal to 1 "
            f"or size of result dimension {axis} ({after[axis]})",
        )
    check_broadcast(operand, axes, result)


class BroadcastInDimOp(
    PureOp, name="broadcast_in_dim", format="$operand `,` `dims` `=` $broadcast_dimensions" + SIGNATURE
):
    """Repeats a tensor. `broadcast_dimensions` says which dimension of the result each of its own becomes."""

    result: Result[SizedTensor]
    operand: Operand[AnyTensor]
    broadcast_dimensions: Attr[DenseI64ArrayAttr]

    @reported
    def verify_signature(self) -> None:
        _check_broadcast_in_dim(self.operand, self.broadcast_dimensions.values, self.result, shape_of(self.result))


class DynamicBroadcastInDimOp(
    ShapeFromOperandOp,
    name="dynamic_broadcast_in_dim",
    format="$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions" + SIGNATURE,
):
    """A `broadcast_in_dim` whose shape is a value."""

    result: Result[AnyTensor]
    operand: Operand[AnyTensor]
    output_dimensions: Operand[ShapeTensor]
    broadcast_dimensions: Attr[DenseI64ArrayAttr]
    known_expanding_dimensions: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    known_nonexpanding_dimensions: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)

    @reported
    def verify_invariants(self) -> None:
        shape = shape_from_operand("output_dimensions", self.output_dimensions, self.result)
        _check_broadcast_in_dim(self.operand, self.broadcast_dimensions.values, self.result, shape)
        hints = [*(self.known_expanding_dimensions or ()), *(self.known_nonexpanding_dimensions or ())]
        check_axes("the expansion hints", hints, self.operand.type.rank)


class TransposeOp(PureOp, name="transpose", format="$operand `,` `dims` `=` $permutation" + SIGNATURE):
    """Dimension `i` of the result is dimension `permutation[i]` of the operand."""

    operand: Operand[AnyTensor]
    permutation: Attr[DenseI64ArrayAttr]
    result: Result[AnyTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        shape, permutation = shape_of(self.operand), self.permutation.values
        check_length("permutation", permutation, len(shape))
        check_axes("permutation", permutation, len(shape))
        return [tensor([shape[axis] for axis in permutation], transposed(element_of(self.operand), permutation))]

    @reported
    def verify_signature(self) -> None:
        if is_quantized(element_of(self.operand)):
            self.check_results(self.infer_result_types())
            check_transposed(self.operand, self.permutation.values, self.result)


class ReverseOp(
    PureOp,
    name="reverse",
    traits=[ext.SameOperandsAndResultElementType],
    format="$operand `,` `dims` `=` $dimensions" + one_type("operand"),
):
    """Reverses the order of the elements along some dimensions."""

    operand: Operand[Tensor]
    dimensions: Attr[DenseI64ArrayAttr]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        check_axes("dimensions", self.dimensions.values, len(shape_of(self.operand)))
        return [self.operand.type]


class ConcatenateOp(
    PureOp,
    name="concatenate",
    traits=[ext.SameOperandsAndResultElementType],
    format="custom<OperandsAndComma>($inputs) `dim` `=` $dimension" + SIGNATURE,
    directives=[OperandsAndComma],
):
    """Joins tensors along a dimension."""

    inputs: Operands[Tensor]
    dimension: Attr[ext.I64Attr]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        require(self.inputs, "expected 1 or more operands, but found 0")
        check_same_elements(*self.inputs)
        shapes, axis = [shape_of(input) for input in self.inputs], self.dimension.value
        check_axis("dimension", axis, len(shapes[0]))
        rest = without(shapes[0], [axis])
        for index, shape in enumerate(shapes):
            require(
                len(shape) == len(shapes[0]) and shapes_fit(rest, without(shape, [axis])),
                f"shapes of operand (0) and ({index}) are not compatible at non-concat index",
            )
            rest = list(map(Dim.refined, rest, without(shape, [axis])))
        joined = [shape[axis] for shape in shapes]
        limits = [dim.bound if dim.size is None else dim.size for dim in joined]
        total = None if None in limits else sum([limit or 0 for limit in limits])
        rest.insert(axis, Dim(total) if all(dim.size is not None for dim in joined) else Dim(None, total))
        return [tensor(rest, element_of(self.inputs[0]))]


class GetDimensionSizeOp(PureOp, name="get_dimension_size", format="$operand `,` `dim` `=` $dimension" + SIGNATURE):
    """The size of a dimension at run time."""

    operand: Operand[AnyTensor]
    dimension: Attr[ext.I64Attr]
    result: Result[IntTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        check_axis("dimension", self.dimension.value, len(shape_of(self.operand)))
        return [tensor([], IntegerType.get_signless(32, self.context))]


class SetDimensionSizeOp(
    ShapeFromOperandOp, name="set_dimension_size", format="$operand `,` $size `,` `dim` `=` $dimension" + SIGNATURE
):
    """Gives a dimension a size at run time. Its former size becomes its bound."""

    operand: Operand[Tensor]
    size: Operand[IntTensor]
    dimension: Attr[ext.I64Attr]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        shape, axis = shape_of(self.operand), self.dimension.value
        require(self.size.type is tensor([], IntegerType.get_signless(32, self.context)), "size must be a tensor<i32>")
        check_axis("dimension", axis, len(shape))
        shape[axis] = Dim(None, shape[axis].bound if shape[axis].size is None else shape[axis].size)
        return [tensor(shape, element_of(self.operand))]
