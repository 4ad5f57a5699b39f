"""Ops that read or write at the places that a tensor of indices gives."""

from collections.abc import Sequence

from dialect_stablehlo.attributes import GatherDimensionNumbers, ScatterDimensionNumbers
from dialect_stablehlo.base import PureOp, reported
from dialect_stablehlo.constraints import IndexTensor, IntTensor, Tensor
from dialect_stablehlo.control_flow import RegionOp
from dialect_stablehlo.reductions import check_reducer
from dialect_stablehlo.shapes import (
    Dim,
    Shape,
    check_axes,
    check_axis,
    check_length,
    check_shape,
    common_shape,
    constant_integers,
    element_of,
    require,
    shape_of,
    shapes_fit,
    static,
    tensor,
    without,
)
from dialect_stablehlo.slicing import check_slice_sizes
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Region, Result, Results
from dialecta.ir import BoolAttr, DenseI64ArrayAttr, Type

_Axes = tuple[str, Sequence[int]]
"""A list of dimensions, and its name for errors."""


def _batch_shape(
    operand: Shape,
    indices: Shape,
    vector_axis: int,
    *,
    window: _Axes,
    collapsed: _Axes,
    batching: _Axes,
    index_batching: _Axes,
    indexed: _Axes,
) -> Shape:
    """Checks the dimension numbers, whose rules gather and scatter share. Gives the shape of the set of indices."""
    rank = len(operand)
    check_axis("index_vector_dim", vector_axis, len(indices) + 1)
    batch = without(indices, [vector_axis])
    check_axes(*window, len(batch) + len(window[1]), is_sorted=True)
    check_axes(*collapsed, rank, is_sorted=True)
    check_axes(*batching, rank, is_sorted=True)
    for name, axes in (collapsed, indexed):
        check_axes(f"{name} and {batching[0]}", [*axes, *batching[1]], rank)
    check_length(f"{window[0]} + {collapsed[0]} + {batching[0]}", [*window[1], *collapsed[1], *batching[1]], rank)
    check_axes(*index_batching, len(indices))
    require(vector_axis not in index_batching[1], f"expects {index_batching[0]} not to include index_vector_dim")
    require(
        shapes_fit([operand[axis] for axis in batching[1]], [indices[axis] for axis in index_batching[1]]),
        f"{batching[0]} and {index_batching[0]} must have compatible sizes",
    )
    length = indices[vector_axis] if vector_axis < len(indices) else Dim(1)
    require(
        length.fits(Dim(len(indexed[1]))),
        f"{indexed[0]} size ({len(indexed[1])}) is not equal to size of index dimension ({vector_axis}): {length}",
    )
    return batch


class _Gathering(PureOp):
    operand: Operand[Tensor]
    start_indices: Operand[IntTensor]

    def gathered_type(self, numbers: GatherDimensionNumbers, sizes: Sequence[int] | None) -> Type:
        operand = shape_of(self.operand)
        shape = _batch_shape(
            operand,
            shape_of(self.start_indices),
            numbers.index_vector_dim,
            window=("offset_dims", numbers.offset_dims),
            collapsed=("collapsed_slice_dims", numbers.collapsed_slice_dims),
            batching=("operand_batching_dims", numbers.operand_batching_dims),
            index_batching=("start_indices_batching_dims", numbers.start_indices_batching_dims),
            indexed=("start_index_map", numbers.start_index_map),
        )
        dropped = [*numbers.collapsed_slice_dims, *numbers.operand_batching_dims]
        if sizes is not None:
            check_slice_sizes(sizes, operand)
            require(
                all(sizes[axis] <= 1 for axis in dropped),
                "Expects the slice size of each collapsed or batching dimension to be <= 1",
            )
        window = without([Dim()] * len(operand) if sizes is None else static(sizes), dropped)
        for axis, dim in zip(numbers.offset_dims, window, strict=True):
            shape.insert(axis, dim)
        return tensor(shape, element_of(self.operand))


class GatherOp(_Gathering, name="gather"):
    """Collects a slice of the operand for each index."""

    dimension_numbers: Attr[GatherDimensionNumbers]
    slice_sizes: Attr[DenseI64ArrayAttr]
    indices_are_sorted: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [self.gathered_type(GatherDimensionNumbers(self.dimension_numbers), self.slice_sizes.values)]

    def is_speculatable(self) -> bool:
        return not self.indices_are_sorted.value and super().is_speculatable()


class DynamicGatherOp(_Gathering, name="dynamic_gather"):
    """A `gather` whose slice sizes are a value."""

    slice_sizes: Operand[IntTensor]
    dimension_numbers: Attr[GatherDimensionNumbers]
    indices_are_sorted: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        require(self.slice_sizes.type.has_static_shape, "slice_sizes must be statically shaped")
        check_shape("slice_sizes", [Dim(len(shape_of(self.operand)))], self.slice_sizes)
        return [self.gathered_type(GatherDimensionNumbers(self.dimension_numbers), None)]

    @reported
    def verify_invariants(self) -> None:
        sizes = constant_integers(self.slice_sizes)
        self.check_results([self.gathered_type(GatherDimensionNumbers(self.dimension_numbers), sizes)])

    def is_speculatable(self) -> bool:
        return False


class ScatterOp(RegionOp, name="scatter", traits=[ext.SameVariadicOperandSize]):
    """Combines a window of the updates into the inputs at each index."""

    results_: Results[Tensor]
    inputs: Operands[Tensor]
    scatter_indices: Operand[IndexTensor]
    updates: Operands[Tensor]
    scatter_dimension_numbers: Attr[ScatterDimensionNumbers]
    indices_are_sorted: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    unique_indices: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    update_computation: Region = ext.region(blocks=1)

    @reported
    def verify_signature(self) -> None:
        require(self.inputs, "requires at least one input")
        numbers = ScatterDimensionNumbers(self.scatter_dimension_numbers)
        operand = common_shape(self.inputs, "Not all inputs have compatible shapes.")
        updates = common_shape(self.updates, "Not all updates have compatible shapes.")
        batch = _batch_shape(
            operand,
            shape_of(self.scatter_indices),
            numbers.index_vector_dim,
            window=("update_window_dims", numbers.update_window_dims),
            collapsed=("inserted_window_dims", numbers.inserted_window_dims),
            batching=("input_batching_dims", numbers.input_batching_dims),
            index_batching=("scatter_indices_batching_dims", numbers.scatter_indices_batching_dims),
            indexed=("scatter_dims_to_operand_dims", numbers.scattered_dims_to_operand_dims),
        )
        rank = len(batch) + len(numbers.update_window_dims)
        require(len(updates) == rank, f"expects updates tensor must be of rank {rank}, but got {len(updates)}.")
        require(
            shapes_fit(batch, without(updates, numbers.update_window_dims)),
            "expects bounds of the scatter dimensions of updates to be same as those of scatter indices.",
        )
        limits = without(operand, [*numbers.inserted_window_dims, *numbers.input_batching_dims])
        for axis, limit in zip(numbers.update_window_dims, limits, strict=True):
            require(
                limit.holds(updates[axis].size or 0),
                f"expects window dimension {axis} of updates ({updates[axis]}) to not exceed the operand's ({limit}).",
            )

    @reported
    def verify_region_invariants(self) -> None:
        check_reducer(self.update_computation, self.updates)
        elements = check_reducer(self.update_computation, self.inputs)
        self.check_results(list(map(tensor, map(shape_of, self.inputs), elements)))


class TorchIndexSelectOp(PureOp, name="torch_index_select"):
    """PyTorch's `index_select`, with leading batch dimensions."""

    result: Result[Tensor]
    operand: Operand[Tensor]
    index: Operand[Tensor]
    dim: Attr[ext.I64Attr]
    batch_dims: Attr[ext.I64Attr]
