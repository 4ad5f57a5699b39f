"""Turns the decisions into `alloc_tensor` ops, after which every op can work in place."""

from typing import NamedTuple

import dialect_tensor
from dialect_bufferization.one_shot.builder import Builder
from dialect_bufferization.one_shot.graph import Use
from dialect_bufferization.tensor_ops import AllocTensorOp
from dialect_shaping import ReifyRankedShapedTypeOpInterface, ShapedDimOpInterface, index_value
from dialect_shaping.bufferizable import Relation
from dialecta.ir import DYNAMIC, InsertionPoint, OpOperand, OpResult, RankedTensorType, Value
from dialecta.rewrite import fuse_locations


class Copy(NamedTuple):
    """A use that gets a buffer of its own."""

    use: OpOperand
    keeps_elements: bool = True
    view: Value | None = None
    """The result to copy in place of the operand, of which it is a view, and often a smaller one."""

    @staticmethod
    def of(use: Use, *, trusts_undefined: bool) -> "Copy":
        keeps_elements = use.needs_elements and not (trusts_undefined and use.tensor.is_undefined)
        view = None
        if not use.access.writes and len(use.aliases) == 1 and len(use.aliases[0].sources) == 1:
            alias = use.aliases[0].value
            if alias.owner is use.op and isinstance(alias.type, RankedTensorType):
                view = alias
                keeps_elements |= use.relation is Relation.MAYBE  # the op may have made other elements
        return Copy(OpOperand(use.op, use.number), keeps_elements, view)

    def insert(self, builder: Builder) -> None:
        op = self.use.owner
        fuse_locations(op)
        if self.view is None:
            with InsertionPoint(op):
                self.use.set(self._new_tensor(self.use.value, builder))
            return
        uses = [use for use in self.view.uses if ShapedDimOpInterface.of(use.owner) is None]
        with InsertionPoint.after(op):
            made = self._new_tensor(self.view, builder)
        for use in uses:
            use.set(made)

    def _new_tensor(self, tensor: Value, builder: Builder) -> Value:
        if self.keeps_elements:
            return AllocTensorOp(tensor.type, [], copy=tensor).result
        return builder.new_tensor(tensor.type, dynamic_sizes(tensor), tensor)


def dynamic_sizes(tensor: Value) -> list[Value]:
    """Builds the sizes that the type of a ranked tensor leaves open, from the operands of its op where possible."""
    dimensions = [number for number, size in enumerate(RankedTensorType(tensor.type).shape) if size == DYNAMIC]
    if dimensions and isinstance(tensor, OpResult):
        shaper = ReifyRankedShapedTypeOpInterface.of(tensor.owner)
        if shaper is not None and (shapes := shaper.reify_result_shapes()):
            return [index_value(shapes[tensor.result_number][number]) for number in dimensions]
    return [dialect_tensor.DimOp(tensor, index_value(number)).result for number in dimensions]
