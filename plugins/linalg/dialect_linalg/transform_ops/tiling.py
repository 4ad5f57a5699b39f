"""Tiling with loops."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

from dialect_arith import MulIOp
from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.structured import StructuredOp
from dialect_linalg.tiling.structured import StructuredTiling, VerboseTiling
from dialect_linalg.transform_ops.base import FUNCTIONAL, split_result_type
from dialect_linalg.transform_ops.sizes import index_for_each, indices_in, silenceably, single_indices
from dialect_scf import Mapping
from dialect_scf.tiling import (
    TiledOp,
    sizes_by_loop,
    tile_model_using_for,
    tile_using_for,
    tile_using_forall,
    tiling_for,
)
from dialect_shaping import index_value
from dialect_shaping.tiling import TilingInterface
from dialect_transform import (
    AnyOpType,
    OpHandle,
    OpHandleOrParam,
    Produced,
    TransformEachOp,
    TransformOp,
    TransformState,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands, OptionalOperand, Result, Results
from dialecta.ir import (
    DYNAMIC,
    DenseBoolArrayAttr,
    DenseI64ArrayAttr,
    Operation,
    Type,
    Value,
)


def _times_vscale(size: Index) -> Value:
    factor = index_value(size)
    return MulIOp(factor, Operation.create("vector.vscale", [factor.type])).result


def split_scalable_sizes(sizes: Iterable[Any]) -> tuple[list[int], list[Value], list[bool]]:
    """For builders: the static part, the dynamic part, and which sizes came in a list of their own."""
    given = list(sizes)
    scalable = [isinstance(size, list | tuple) for size in given]
    return *ext.split_indices([size[0] if isinstance(size, list | tuple) else size for size in given]), scalable


class TileSizes(ext.Directive):
    """`[4, %size, [8]]`, where inner brackets multiply a size by `vector.vscale`."""

    @classmethod
    def parse(cls, parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], list[int], list[bool]]:
        handles, numbers, scalable = [], [], []

        def size() -> None:
            scalable.append(parser.accept("["))
            if (handle := parser.parse_optional_operand()) is not None:
                handles.append(handle)
            if (number := DYNAMIC if handle else parser.parse_optional_integer()) is None:
                raise parser.error("expected SSA value or integer")
            numbers.append(number)
            if scalable[-1]:
                parser.expect("]")

        parser.parse_list(size, "[]", where=" in dynamic index list")
        return handles, numbers, scalable

    @classmethod
    def print(cls, printer: ext.OpPrinter, op: Any, *_: object) -> None:
        texts = [str(size) if isinstance(size, int) else printer.name(size) for size in op.sizes]
        pairs = zip(texts, op.scalable_sizes, strict=True)
        printer.write(f"[{', '.join([f'[{text}]' if is_scalable else text for text, is_scalable in pairs])}]")


class TileUsingForOp(
    TransformOp,
    name="structured.tile_using_for",
    extension=STRUCTURED_OPS,
    format="$target `tile_sizes` custom<TileSizes>($dynamic_sizes, $static_sizes, $scalable_sizes) "
    "(`interchange` `=` $interchange^)?" + FUNCTIONAL,
    directives=[TileSizes],
):
    """Tiles each target with an `scf.for` for each size that is not zero. Gives the tiled ops, then the loops."""

    consumes = ("target",)
    reports_tracking_failures = True

    tiled_linalg_op: Result[OpHandle]
    loops: Results[OpHandle]
    target: Operand[OpHandle]
    dynamic_sizes: Operands[OpHandleOrParam]
    static_sizes: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    interchange: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    scalable_sizes: Attr[DenseBoolArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)

    def __init__(self, *arguments: Any, sizes: Iterable[Any] = (), **keywords: Any) -> None:
        """Takes the type of the loops or a type for each, if that is not `!transform.any_op`, and the target.

        A size is a number, a handle or a parameter; in a list of its own, it is scalable.
        """
        loop_types, (target,) = split_result_type(arguments)
        static, dynamic, scalable = split_scalable_sizes(sizes)
        if isinstance(loop_types, Type):
            loop_types = [loop_types] * (len(static) - static.count(0))
        handle = ext.as_value(target)
        self.build(handle.type, loop_types, handle, dynamic, static_sizes=static, scalable_sizes=scalable, **keywords)

    @property
    def sizes(self) -> list[Index]:
        return ext.merge_indices(self.static_sizes, self.dynamic_sizes)

    def verify_signature(self) -> None:
        static = list(self.static_sizes)
        ext.verify_index_list(self, "size", len(static), static, self.dynamic_sizes)
        if len(static) != len(self.scalable_sizes):
            raise self.error(
                f"expected same number of sizes ({len(static)}) and scalable sizes ({len(self.scalable_sizes)})"
            )
        if (count := len(static) - static.count(0)) != len(self.loops):
            raise self.error(
                f"expected number of loops to tile ({count}) to match number of `loops` results ({len(self.loops)})"
            )

    def _tile(self, target: Operation, sizes: Sequence[Index]) -> TiledOp:
        tiling = tiling_for(target)
        tiled = sizes_by_loop(tiling, sizes, list(self.interchange))
        scaled = {loop: functools.partial(_times_vscale, tiled[loop]) for loop in tiled if self.scalable_sizes[loop]}
        if scaled and not self.context.is_registered_operation("vector.vscale"):
            raise ValueError("scalable tile sizes need the vector dialect, which is not installed")
        model = VerboseTiling(tiling.op) if type(tiling) is StructuredTiling else tiling
        return tile_model_using_for(model, {**tiled, **scaled}, sweeps=False)

    def apply(self, state: TransformState) -> Produced:
        targets = state.ops(self.target)
        columns = [index_for_each(self, size, len(targets), state) for size in self.sizes]
        for target in targets:
            with silenceably(self, target):
                tiling_for(target)
        tiled, *loops = produced = [state.track() for _ in self.results]
        for number, target in enumerate(targets):
            with silenceably(self, target):
                made = self._tile(target, [column[number] for column in columns])
            tiled.extend([made.op])
            for handle, loop in zip(loops, made.loops, strict=False):
                handle.extend([loop])
        return produced


class PackedOrDynamicIndexList(ext.Directive):
    """`[4, %size]`, or `*(%sizes)` for one handle to all of them."""

    @classmethod
    def parse(cls, parser: ext.OpParser) -> tuple[ext.UnresolvedOperand | None, list[ext.UnresolvedOperand], list[int]]:
        if not parser.accept("*"):
            return None, *ext.DynamicIndexList.parse(parser)
        parser.expect("(")
        packed = parser.parse_operand()
        parser.expect(")")
        return packed, [], []

    @classmethod
    def print(cls, printer: ext.OpPrinter, op: Operation, packed: Value | None, *lists: Any) -> None:
        if packed is None:
            ext.DynamicIndexList.print(printer, op, *lists)
        else:
            printer.write(f"*({printer.name(packed)})")


class TileUsingForallOp(
    TransformOp,
    name="structured.tile_using_forall",
    extension=STRUCTURED_OPS,
    format="$target oilist("
    "`num_threads` custom<PackedOrDynamicIndexList>($packed_num_threads, $num_threads, $static_num_threads) | "
    "`tile_sizes` custom<PackedOrDynamicIndexList>($packed_tile_sizes, $tile_sizes, $static_tile_sizes)) "
    "(`(` `mapping` `=` $mapping^ `)`)?" + FUNCTIONAL,
    directives=[PackedOrDynamicIndexList],
):
    """Tiles each target with one `scf.forall`, by the number of tiles or else by their sizes."""

    consumes = ("target",)
    reports_tracking_failures = True

    tiled_op: Result[OpHandle]
    forall_op: Result[OpHandle]
    target: Operand[OpHandle]
    num_threads: Operands[OpHandleOrParam]
    tile_sizes: Operands[OpHandleOrParam]
    packed_num_threads: OptionalOperand[OpHandleOrParam] = ext.operand(default=None, kw_only=True)
    packed_tile_sizes: OptionalOperand[OpHandleOrParam] = ext.operand(default=None, kw_only=True)
    static_num_threads: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    static_tile_sizes: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    mapping: Attr[Mapping | None] = ext.attribute(default=None, kw_only=True)

    def __init__(self, *arguments: Any, num_threads: Any = None, tile_sizes: Any = None, **keywords: Any) -> None:
        """Takes both result types if they are not `!transform.any_op`, and the target.

        `num_threads` or `tile_sizes` is a list of numbers, handles and parameters, or one handle to all.
        """
        types = [] if isinstance(arguments[0], Type) else [AnyOpType.get(context=arguments[0].context)] * 2
        lists = []
        for name, given in (("num_threads", num_threads), ("tile_sizes", tile_sizes)):
            is_packed = isinstance(given, Value | Operation)
            keywords[f"packed_{name}"] = given if is_packed else None
            keywords[f"static_{name}"], dynamic = ext.split_indices(() if is_packed or given is None else given)
            lists.append(dynamic)
        self.build(*types, *arguments, *lists, **keywords)

    def _lists(self) -> list[tuple[str, list[int], Sequence[Value], Value | None]]:
        return [
            ("num_threads", list(self.static_num_threads), self.num_threads, self.packed_num_threads),
            ("tile_sizes", list(self.static_tile_sizes), self.tile_sizes, self.packed_tile_sizes),
        ]

    def verify_signature(self) -> None:
        for name, static, dynamic, packed in self._lists():
            ext.verify_index_list(self, name, len(static), static, dynamic)
            if static and packed is not None:
                raise self.error(f"{name} and packed_{name} are mutually exclusive")
        if all(not static and packed is None for _, static, _, packed in self._lists()):
            raise self.error("either (packed_)num_threads or (packed_)tile_sizes must be specified")

    def apply(self, state: TransformState) -> Produced:
        counts, sizes = [
            single_indices(self, ext.merge_indices(static, dynamic), state)
            if packed is None
            else indices_in(self, packed, state)
            for _, static, dynamic, packed in self._lists()
        ]
        tiled, loops = state.track(), state.track()
        for target in state.track(state.ops(self.target)):
            if (tiling := TilingInterface.of(target)) is None:
                raise self.silenceable("only TilingInterface ops are supported").note("target op", target.location)
            count = tiling.loop_count  # numbers past the last loop are ignored
            with silenceably(self, target):
                made = tile_using_forall(target, sizes[:count], thread_counts=counts[:count], mapping=self.mapping)
            tiled.extend([made.op])
            loops.extend(made.loops)
        return [tiled, loops]


class ScalarizeOp(
    TransformEachOp, name="structured.scalarize", extension=STRUCTURED_OPS, format="$target" + FUNCTIONAL
):
    """Tiles each dynamic loop by 1, so that what is left has static shapes."""

    consumes = ("target",)
    reports_tracking_failures = True
    target_class = StructuredOp

    result: Result[OpHandle]
    target: Operand[OpHandle]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, and the target."""
        type, rest = split_result_type(arguments)
        self.build(type, *rest, **keywords)

    def apply_to_one(self, target: StructuredOp, state: TransformState) -> Operation:
        with silenceably(self, target):
            return tile_using_for(target, [int(size == DYNAMIC) for size in target.static_loop_sizes()]).op
