"""Fusing producers into the loops that tiling has made."""

from collections.abc import Container, Iterable
from typing import Any

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.transform_ops.base import FUNCTIONAL, split_result_type
from dialect_linalg.transform_ops.sizes import silenceably, single_indices
from dialect_scf import ForallOp
from dialect_scf.tiling import FusionControl, fuse_into, tile_and_fuse
from dialect_shaping import fold_indices
from dialect_transform import AnyOpType, OpHandle, OpHandleOrParam, Produced, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result, Results
from dialecta.ir import DYNAMIC, DenseI64ArrayAttr, Operation, OpResult, Type


class _Scripted(FusionControl):
    """A script may go on to match the producers, so they stay."""

    tidies = False


class FuseOp(
    TransformOp,
    name="structured.fuse",
    extension=STRUCTURED_OPS,
    format="$target oilist(`tile_sizes` custom<DynamicIndexList>($tile_sizes, $static_tile_sizes) | "
    "`interchange` custom<DynamicIndexList>($tile_interchange, $static_tile_interchange))" + FUNCTIONAL,
    directives=[ext.DynamicIndexList],
):
    """Tiles each target, and fuses its producers into the loops. `apply_cleanup` goes through slices and reshapes."""

    consumes = ("target",)
    reports_tracking_failures = True

    transformed: Result[OpHandle]
    loops: Results[OpHandle]
    target: Operand[OpHandle]
    tile_sizes: Operands[OpHandleOrParam]
    tile_interchange: Operands[OpHandleOrParam]
    static_tile_sizes: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    static_tile_interchange: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    apply_cleanup: Attr[bool] = ext.attribute(default=False, kw_only=True)
    use_forall: Attr[bool] = ext.attribute(default=False, kw_only=True)

    def __init__(
        self,
        *arguments: Any,
        tile_sizes: Iterable[Any] | None = None,
        tile_interchange: Iterable[Any] | None = None,
        use_forall: bool = False,
        **keywords: Any,
    ) -> None:
        """Takes the type of the loops or a type for each, if that is not `!transform.any_op`, and the target."""
        loop_types, (target,) = split_result_type(arguments)
        (sizes, dynamic_sizes), (order, dynamic_order) = [
            ext.split_indices(x or ()) for x in (tile_sizes, tile_interchange)
        ]
        if isinstance(loop_types, Type):
            loop_types = [loop_types] * (1 if use_forall else len(sizes) - sizes.count(0))
        handle = ext.as_value(target)
        keywords |= {"static_tile_sizes": sizes, "static_tile_interchange": order, "use_forall": use_forall}
        self.build(handle.type, loop_types, handle, dynamic_sizes, dynamic_order, **keywords)

    def verify_signature(self) -> None:
        sizes, order = list(self.static_tile_sizes), list(self.static_tile_interchange)
        ext.verify_index_list(self, "tile size", len(sizes), sizes, self.tile_sizes)
        ext.verify_index_list(self, "interchange", len(order), order, self.tile_interchange)
        if len(order) > len(sizes):
            raise self.error(
                f"interchange length exceeds iteration space dimensions ({len(sizes)}), found {len(order)}"
            )
        for position, loop in enumerate(order):
            if loop != DYNAMIC and not 0 <= loop < len(sizes):
                raise self.error(f"expects interchange values to be in range [0, {len(sizes)}), found: {loop}")
            if loop != DYNAMIC and loop in order[:position]:
                raise self.error(f"found duplicate interchange value: {loop}")
        if (count := 1 if self.use_forall else len(sizes) - sizes.count(0)) != len(self.loops):
            raise self.error(f"expects {count} loop results")

    def apply(self, state: TransformState) -> Produced:
        sizes = single_indices(self, ext.merge_indices(self.static_tile_sizes, self.tile_sizes), state)
        given = single_indices(self, ext.merge_indices(self.static_tile_interchange, self.tile_interchange), state)
        order = [loop for loop in fold_indices(given) if isinstance(loop, int)]
        if len(order) != len(given):
            raise self.silenceable("expected the interchange to consist of constants")
        control = _Scripted()
        control.looks_through_views = self.apply_cleanup
        tiled, *loops = produced = [state.track() for _ in self.results]
        for target in state.track(state.ops(self.target)):
            with silenceably(self, target):
                made, _ = tile_and_fuse(target, sizes, order, parallel=self.use_forall, control=control)
            tiled.extend([made.op])
            for handle, loop in zip(loops, made.loops, strict=False):
                handle.extend([loop])
        return produced


class _IntoContainer(_Scripted):
    def __init__(self, container: Operation) -> None:
        self.is_parallel = isinstance(container, ForallOp)

    def yields(self, result: OpResult) -> bool:
        return self.is_parallel and isinstance(result.owner, GenericOp)


def _is_used_in(producer: Operation, container: Operation) -> bool:
    users = [user for result in producer.results for user in result.users]
    return not container.is_ancestor_of(producer) and any(container.is_ancestor_of(user) for user in users)


class FuseIntoContainingOp(
    TransformOp,
    name="structured.fuse_into_containing_op",
    extension=STRUCTURED_OPS,
    format="$producer_op `into` $containing_op" + FUNCTIONAL,
):
    """Gives each use of a producer in the containing op a tile of it, or else a copy.

    An `scf.forall` whose tiles make up all of a `linalg.generic` gains a result, for the users after it.
    """

    consumes = ("producer_op",)
    allows_repeated_payload = True
    reports_tracking_failures = True

    fused_op: Result[OpHandle]
    new_containing_op: Result[OpHandle]
    producer_op: Operand[OpHandle]
    containing_op: Operand[OpHandle]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes both result types if they are not `!transform.any_op`, the producers, and the containing op."""
        types = [] if isinstance(arguments[0], Type) else [AnyOpType.get(context=arguments[0].context)] * 2
        self.build(*types, *arguments, **keywords)

    def apply(self, state: TransformState) -> Produced:
        if len(containers := state.ops(self.containing_op)) != 1:
            raise self.definite(f"requires exactly one containing_op handle (got {len(containers)})")
        (container,), fused = containers, list[Operation]()
        remaining = dict.fromkeys(state.ops(self.producer_op))
        while remaining:
            ready = [op for op in remaining if _is_used_in(op, container)]
            if not ready:
                failure = self.silenceable("could not find next producer to fuse into container")
                raise failure.note("containing op", container.location)
            # Fusing a user of a producer gives that more uses in the container, so users come first.
            producer = next((op for op in ready if not _feeds(op, remaining)), ready[0])
            del remaining[producer]
            with silenceably(self, producer):
                container, ops = fuse_into(producer, container, _IntoContainer(container))
            fused += ops
        return [fused, [container]]


def _feeds(producer: Operation, others: Container[Operation]) -> bool:
    return any(user in others for result in producer.results for user in result.users)
