"""Ops that cut a block out of a tensor, or put one in."""

from collections.abc import Sequence

from dialect_stablehlo.attribute_kinds import list_text
from dialect_stablehlo.base import SIGNATURE, PureOp, ShapeFromOperandOp, reported
from dialect_stablehlo.constraints import IntTensor, ScalarTensor, ShapeTensor, Tensor
from dialect_stablehlo.reshaping import OperandsAndComma
from dialect_stablehlo.shapes import (
    Dim,
    Shape,
    check_identical_elements,
    check_length,
    check_same_elements,
    check_shape,
    constant_integers,
    element_of,
    require,
    shape_of,
    static,
    tensor,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OpParser, OpPrinter, Result
from dialecta.ir import DenseI64ArrayAttr, Operation, Type, Value


class Ranges(ext.Directive):
    """`[0:4, 1:9:2]`"""

    @staticmethod
    def parse(parser: OpParser) -> tuple[list[int], ...]:
        def one() -> tuple[int, int, int]:
            start = parser.parse_integer()
            parser.expect(":")
            return start, parser.parse_integer(), parser.parse_integer() if parser.accept(":") else 1

        ranges = parser.parse_list(one, "[]")
        return tuple([[numbers[part] for numbers in ranges] for part in range(3)])

    @staticmethod
    def print(printer: OpPrinter, op: Operation, *columns: DenseI64ArrayAttr) -> None:
        ranges = zip(*columns, strict=True)
        printer.write(list_text([f"{start}:{limit}" + f":{stride}" * (stride != 1) for start, limit, stride in ranges]))


class SliceOp(
    PureOp,
    name="slice",
    traits=[ext.SameOperandsAndResultElementType],
    format="$operand custom<Ranges>($start_indices, $limit_indices, $strides)" + SIGNATURE,
    directives=[Ranges],
):
    """The elements in a range of each dimension."""

    operand: Operand[Tensor]
    start_indices: Attr[DenseI64ArrayAttr]
    limit_indices: Attr[DenseI64ArrayAttr]
    strides: Attr[DenseI64ArrayAttr]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        shape, sizes = shape_of(self.operand), []
        for name in ("start_indices", "limit_indices", "strides"):
            check_length(name, getattr(self, name), len(shape))
        ranges = zip(shape, self.start_indices, self.limit_indices, self.strides, strict=True)
        for axis, (dim, start, limit, stride) in enumerate(ranges):
            where = f"in dimension {axis}"
            require(start >= 0, f"negative start index {start} {where}")
            require(dim.holds(limit), f"limit index {limit} is larger than dimension size {dim} {where}")
            require(
                Dim(dim.bound).holds(limit), f"limit index {limit} is larger than dimension bound {dim.bound} {where}"
            )
            require(start <= limit, f"start index {start} is larger than limit index {limit} {where}")
            require(stride > 0, f"stride must be positive but got {stride} {where}")
            sizes.append(-((start - limit) // stride))
        return [tensor(static(sizes), element_of(self.operand))]


def _check_start_indices(indices: Sequence[Value], rank: int) -> None:
    check_length("start_indices", indices, rank)
    require(not any(map(shape_of, indices)), "start indices must be scalars")
    require(len({index.type for index in indices}) < 2, "start indices must have same element type")


def check_slice_sizes(sizes: Sequence[int], shape: Shape) -> None:
    check_length("slice_sizes", sizes, len(shape))
    for axis, (size, dim) in enumerate(zip(sizes, shape, strict=True)):
        require(
            size >= 0 and dim.holds(size),
            f"slice size ({size}) is out of bounds for operand dimension ({dim}) at index {axis}",
        )


class DynamicSliceOp(
    PureOp,
    name="dynamic_slice",
    format="$operand `,` custom<OperandsAndComma>($start_indices) `sizes` `=` $slice_sizes" + SIGNATURE,
    directives=[OperandsAndComma],
):
    """A block of a fixed size, at a place that is clamped to lie inside the operand."""

    operand: Operand[Tensor]
    start_indices: Operands[IntTensor]
    slice_sizes: Attr[DenseI64ArrayAttr]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        shape = shape_of(self.operand)
        _check_start_indices(self.start_indices, len(shape))
        check_slice_sizes(self.slice_sizes.values, shape)
        return [tensor(static(self.slice_sizes), element_of(self.operand))]

    @reported
    def verify_signature(self) -> None:
        check_identical_elements(operand=self.operand, result=self.result)


class DynamicUpdateSliceOp(PureOp, name="dynamic_update_slice", format="operands" + SIGNATURE):
    """The operand, with a block replaced."""

    operand: Operand[Tensor]
    update: Operand[Tensor]
    start_indices: Operands[IntTensor]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        shape, update = shape_of(self.operand), shape_of(self.update)
        require(len(update) == len(shape), f"update rank does not match operand rank: {len(update)} vs {len(shape)}.")
        _check_start_indices(self.start_indices, len(shape))
        check_slice_sizes([dim.size or 0 for dim in update], shape)
        return [self.operand.type]

    @reported
    def verify_signature(self) -> None:
        check_identical_elements(operand=self.operand, update=self.update, result=self.result)


def _check_one_for_each_dimension(operand: Value, result: Value, *vectors: Value) -> None:
    rank = len(shape_of(operand))
    require(len(shape_of(result)) == rank, f"operand rank({rank}) must match result rank({len(shape_of(result))}).")
    for vector in vectors:
        require(shape_of(vector) == [Dim(rank)], f"has mismatched operand rank ({rank}) and size of '{vector.type}'")
        require(vector.type is vectors[0].type, "requires the same type for all its lists of indices")


class RealDynamicSliceOp(ShapeFromOperandOp, name="real_dynamic_slice", format="operands" + SIGNATURE):
    """A `slice` whose ranges are values."""

    result: Result[Tensor]
    operand: Operand[Tensor]
    start_indices: Operand[ShapeTensor]
    limit_indices: Operand[ShapeTensor]
    strides: Operand[ShapeTensor]

    @reported
    def verify_signature(self) -> None:
        check_identical_elements(operand=self.operand, result=self.result)
        _check_one_for_each_dimension(self.operand, self.result, self.start_indices, self.limit_indices, self.strides)


def _padded(shape: Shape, lows: Sequence[int], highs: Sequence[int], interiors: Sequence[int]) -> Shape:
    def one(dim: Dim, low: int, high: int, interior: int) -> Dim:
        require(interior >= 0, f"Interior padding cannot be negative: {interior}")
        padded = dim.map(lambda size: low + size + max(size - 1, 0) * interior + high)
        require(min(padded.size or 0, padded.bound or 0) >= 0, "Padding result in negative size")
        return padded

    for name, numbers in (("edge_padding_low", lows), ("edge_padding_high", highs), ("interior_padding", interiors)):
        check_length(name, numbers, len(shape))
    return list(map(one, shape, lows, highs, interiors))


class PadOp(
    PureOp,
    name="pad",
    format="""$operand `,` $padding_value `,` `low` `=` $edge_padding_low `,` `high` `=` $edge_padding_high `,`
        `interior` `=` $interior_padding"""
    + SIGNATURE,
):
    """Adds elements around and between those of a tensor. Negative padding at an edge removes some."""

    operand: Operand[Tensor]
    padding_value: Operand[ScalarTensor]
    edge_padding_low: Attr[DenseI64ArrayAttr]
    edge_padding_high: Attr[DenseI64ArrayAttr]
    interior_padding: Attr[DenseI64ArrayAttr]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        check_same_elements(self.operand, self.padding_value)
        amounts = self.edge_padding_low.values, self.edge_padding_high.values, self.interior_padding.values
        return [tensor(_padded(shape_of(self.operand), *amounts), element_of(self.operand))]


class DynamicPadOp(ShapeFromOperandOp, name="dynamic_pad", format="operands" + SIGNATURE):
    """A `pad` whose amounts are values."""

    result: Result[Tensor]
    operand: Operand[Tensor]
    padding_value: Operand[ScalarTensor]
    edge_padding_low: Operand[ShapeTensor]
    edge_padding_high: Operand[ShapeTensor]
    interior_padding: Operand[ShapeTensor]

    @reported
    def verify_invariants(self) -> None:
        amounts = self.edge_padding_low, self.edge_padding_high, self.interior_padding
        check_identical_elements(operand=self.operand, padding_value=self.padding_value, result=self.result)
        _check_one_for_each_dimension(self.operand, self.result, *amounts)
        lows, highs, interiors = map(constant_integers, amounts)
        require(min(interiors or [0]) >= 0, f"interior_padding must be non-negative, but got {interiors}")
        if lows and highs and interiors:
            check_shape("return type", _padded(shape_of(self.operand), lows, highs, interiors), self.result)
