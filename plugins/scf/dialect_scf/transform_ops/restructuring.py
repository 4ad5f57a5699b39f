"""The transform ops for loops that need the affine, func and memref dialects."""

from typing import Annotated, Any

from dialect_affine import AffineForOp
from dialect_scf.coalescing import coalesce
from dialect_scf.extensions import RESTRUCTURING_OPS
from dialect_scf.fusion import fuse_siblings, unroll_and_jam
from dialect_scf.loops import ForOp
from dialect_scf.outlining import outline
from dialect_scf.peeling import peel_first_iteration, peel_last_iteration
from dialect_scf.transform_ops.loops import Positive
from dialect_transform import (
    FUNCTIONAL,
    OperationType,
    OpHandle,
    Produced,
    TransformEachOp,
    TransformOp,
    TransformState,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import BoolAttr, Operation, StringAttr, Type

_for_handle = ext.Constraint(
    "Transform IR handle to scf.for operations",
    lambda type: OperationType.isinstance(type) and OperationType(type).operation_name == ForOp.OPERATION_NAME,
)


class _RewritesEachOp(TransformEachOp, extension=RESTRUCTURING_OPS, format="$target" + FUNCTIONAL):
    consumes = ("target",)


class LoopPeelOp(_RewritesEachOp, name="loop.peel"):
    """Splits the last iteration off each loop, or the first. Gives the two loops in the order in which they run."""

    peeled_loop: Result[OpHandle]
    remainder_loop: Result[OpHandle]
    target: Operand[Annotated[Type, _for_handle]]
    peel_front: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)
    fail_if_already_divisible: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes the fields, or upstream's keywords for the result types."""
        fields = {"main_loop_type": "peeled_loop", "remainder_loop_type": "remainder_loop"}
        self.build(*arguments, **{fields.get(name, name): value for name, value in keywords.items()})

    def apply_to_one(self, target: ForOp, state: TransformState) -> list[Operation]:
        if self.peel_front.value:
            with self.refusing("failed to peel the first iteration", target):
                return [peel_first_iteration(target), target]
        with self.refusing("failed to peel the last iteration", target):
            return [target, peel_last_iteration(target)]


class LoopCoalesceOp(_RewritesEachOp, name="loop.coalesce"):
    """Makes one loop of the perfect nest that each loop starts."""

    transformed: Result[OpHandle]
    target: Operand[OpHandle]

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        with self.refusing("failed to coalesce", target):
            if not isinstance(target, ForOp | AffineForOp):
                raise ValueError("the op is no 'scf.for' or 'affine.for'")
            coalesce(target)
        return target


class LoopOutlineOp(_RewritesEachOp, name="loop.outline"):
    """Moves each op into a new function, and calls that."""

    function: Result[OpHandle]
    call: Result[OpHandle]
    target: Operand[OpHandle]
    func_name: Attr[StringAttr]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes the fields. Upstream's keywords for the result types are `function_type` and `call_type`."""
        self.build(*arguments, **{name.removesuffix("_type"): value for name, value in keywords.items()})

    def apply_to_one(self, target: Operation, state: TransformState) -> list[Operation]:
        with self.refusing("failed to outline", target):
            return list(outline(target, self.func_name.value))


class LoopUnrollAndJamOp(_RewritesEachOp, name="loop.unroll_and_jam", format="$target attr-dict `:` type($target)"):
    """Unrolls each loop by a factor, and merges the copies of the loops inside it."""

    target: Operand[OpHandle]
    factor: Attr[Positive]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        if not isinstance(target, ForOp | AffineForOp):
            raise self.silenceable("failed to unroll and jam, incorrect type of payload")
        with self.refusing("failed to unroll and jam", target):
            unroll_and_jam(target, self.factor.value)


class LoopFuseSiblingOp(
    TransformOp, name="loop.fuse_sibling", extension=RESTRUCTURING_OPS, format="$target `into` $source" + FUNCTIONAL
):
    """Merges a loop into another of the same block and bounds."""

    consumes = ("target", "source")

    fused_loop: Result[OpHandle]
    target: Operand[OpHandle]
    source: Operand[OpHandle]

    def apply(self, state: TransformState) -> Produced:
        targets, sources = state.ops(self.target), state.ops(self.source)
        if len(targets) != 1 or len(sources) != 1:
            raise self.definite(
                f"requires exactly one target handle (got {len(targets)}) and exactly one source handle "
                f"(got {len(sources)})"
            )
        with self.refusing():
            return [[fuse_siblings(targets[0], sources[0])]]
