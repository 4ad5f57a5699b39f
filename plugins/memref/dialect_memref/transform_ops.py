"""Transform ops for memrefs."""

from collections.abc import Iterable
from typing import Annotated, Any

from dialect_memref import AllocaOp, AllocOp
from dialect_memref.dialect import positive
from dialect_memref.extensions import PATTERN_OPS, TRANSFORM_OPS
from dialect_memref.passes.accesses import EXTRACT_ADDRESS_COMPUTATIONS, FOLD_ALIAS_OPS
from dialect_memref.passes.allocations import (
    alloc_to_alloca_patterns,
    alloca_to_global,
    check_multibuffer,
    is_used_only_in_loops,
    make_loop_independent,
    multibuffer,
)
from dialect_memref.passes.dead_memory import erase_dead_allocations, forward_stores
from dialect_memref.passes.result_dims import RESOLVE_RESULT_DIMS
from dialect_memref.passes.strided_metadata import EXPAND_OPS, EXPAND_STRIDED_METADATA
from dialect_scf import ForOp
from dialect_transform import (
    AnyOpType,
    OperationType,
    OpHandle,
    PatternDescriptorOp,
    Produced,
    SilenceableFailure,
    TransformEachOp,
    TransformOp,
    TransformState,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import Operation, Type
from dialecta.rewrite import Pattern

_FORMAT = "$target attr-dict `:` functional-type(operands, results)"


def _handle_to(kind: type[Operation]) -> ext.Constraint:
    name = kind.OPERATION_NAME
    return ext.Constraint(
        f"Transform IR handle to {name} operations",
        lambda type: OperationType.isinstance(type) and OperationType(type).operation_name == name,
    )


def _with_result_types(arguments: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    """Puts `!transform.any_op` first, for each result, unless types are given."""
    return arguments if isinstance(arguments[0], Type) else (*[AnyOpType.get()] * count, *arguments)


class MemRefAllocaToGlobalOp(
    TransformEachOp,
    name="memref.alloca_to_global",
    extension=TRANSFORM_OPS,
    format="$alloca attr-dict `:` functional-type(operands, results)",
):
    """Makes each `alloca` a global."""

    consumes = ("alloca",)

    getGlobal: Result[OpHandle]
    global_: Result[OpHandle]
    alloca: Operand[Annotated[Type, _handle_to(AllocaOp)]]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes the two result types, if they are not `!transform.any_op`, and the handle."""
        self.build(*_with_result_types(arguments, 2), **keywords)

    def apply_to_one(self, target: AllocaOp, state: TransformState) -> tuple[Operation, Operation]:
        try:
            return alloca_to_global(target)
        except ValueError as error:
            raise self.silenceable("failed to make a global").note(str(error), target.location) from None


class MemRefMultiBufferOp(TransformOp, name="memref.multibuffer", extension=TRANSFORM_OPS, format=_FORMAT):
    """Gives consecutive trips of a loop different copies of a buffer. One that is used outside loops is skipped."""

    consumes = ("target",)

    transformed: Result[OpHandle]
    target: Operand[Annotated[Type, _handle_to(AllocOp)]]
    factor: Attr[Annotated[ext.I64Attr, positive]]
    skip_analysis: bool = False

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes the result type, if it is not `!transform.any_op`, the handle and the factor."""
        self.build(*_with_result_types(arguments, 1), **keywords)

    def apply(self, state: TransformState) -> Produced:
        targets = [op for op in state.ops(self.target) if isinstance(op, AllocOp) and is_used_only_in_loops(op)]
        for target in targets:
            try:
                check_multibuffer(target, skip_analysis=self.skip_analysis)
            except ValueError as error:
                failure = SilenceableFailure(target.location, "op failed to multibuffer")
                raise failure.note(str(error), target.location) from None
        return [[multibuffer(target, self.factor.value, skip_analysis=self.skip_analysis) for target in targets]]


class MemRefEraseDeadAllocAndStoresOp(
    TransformEachOp, name="memref.erase_dead_alloc_and_stores", extension=TRANSFORM_OPS, format=_FORMAT
):
    """Forwards stores to loads inside each target, and erases the stores and allocations that nothing reads."""

    target: Operand[OpHandle]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        forward_stores(target)
        erase_dead_allocations(target)


class MemRefMakeLoopIndependentOp(
    TransformEachOp, name="memref.make_loop_independent", extension=TRANSFORM_OPS, format=_FORMAT
):
    """Gives each `alloca` the greatest size that it has in the `num_loops` loops around it."""

    consumes = ("target",)

    transformed: Result[OpHandle]
    target: Operand[OpHandle]
    num_loops: Attr[ext.I64Attr]

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        loop = target
        for number in range(self.num_loops.value):
            if (outer := loop.parent_of_type(ForOp)) is None:
                raise self.silenceable(f"could not find {number}-th enclosing loop").note("target op", target.location)
            loop = outer
        if not isinstance(target, AllocaOp):
            raise self.silenceable("unsupported target op").note("target op", target.location)
        try:
            return make_loop_independent(target, loop)
        except ValueError as error:
            failure = self.silenceable("could not make target op loop-independent")
            raise failure.note(f"target op: {error}", target.location) from None


class ApplyAllocToAllocaOp(
    PatternDescriptorOp,
    name="apply_patterns.memref.alloc_to_alloca",
    extension=PATTERN_OPS,
    format="(`size_limit` `(` $size_limit^ `)`)? attr-dict",
):
    """Puts the static buffers that their own block frees on the stack, if they have fewer bytes than the limit."""

    size_limit: Attr[ext.I64Attr | None] = ext.attribute(default=None)

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return alloc_to_alloca_patterns(None if self.size_limit is None else self.size_limit.value)


class ApplyExpandOpsPatternsOp(PatternDescriptorOp, name="apply_patterns.memref.expand_ops", extension=PATTERN_OPS):
    """The patterns of `--memref-expand`."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return EXPAND_OPS


class ApplyExpandStridedMetadataPatternsOp(
    PatternDescriptorOp, name="apply_patterns.memref.expand_strided_metadata", extension=PATTERN_OPS
):
    """The patterns of `--expand-strided-metadata`."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return EXPAND_STRIDED_METADATA


class ApplyExtractAddressComputationsPatternsOp(
    PatternDescriptorOp, name="apply_patterns.memref.extract_address_computations", extension=PATTERN_OPS
):
    """Moves the indices of each access into a subview."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return EXTRACT_ADDRESS_COMPUTATIONS


class ApplyFoldMemrefAliasOpsPatternsOp(
    PatternDescriptorOp, name="apply_patterns.memref.fold_memref_alias_ops", extension=PATTERN_OPS
):
    """The patterns of `--fold-memref-alias-ops`."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return FOLD_ALIAS_OPS


class ApplyResolveRankedShapedTypeResultDimsPatternsOp(
    PatternDescriptorOp, name="apply_patterns.memref.resolve_ranked_shaped_type_result_dims", extension=PATTERN_OPS
):
    """The patterns of `--resolve-ranked-shaped-type-result-dims`."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return RESOLVE_RESULT_DIMS
