"""Tiling with loops."""

from collections.abc import Iterable
from typing import Any

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.transform_ops.base import FUNCTIONAL, split_result_type
from dialect_scf.tiling import tile_using_for
from dialect_shaping.tiling import TilingInterface
from dialect_transform import (
    OpHandle,
    OpHandleOrParam,
    Produced,
    TransformOp,
    TransformState,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands, Result, Results
from dialecta.ir import (
    DYNAMIC,
    Attribute,
    DenseBoolArrayAttr,
    DenseI64ArrayAttr,
    IndexType,
    IntegerAttr,
    Operation,
    Type,
    Value,
)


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

        parser.parse_list(size, "[]")
        return handles, numbers, scalable

    @classmethod
    def print(cls, printer: ext.OpPrinter, op: "TileUsingForOp", *_: object) -> None:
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
        given = list(sizes)
        scalable = [isinstance(size, list | tuple) for size in given]
        static, dynamic = ext.split_indices([size[0] if isinstance(size, list | tuple) else size for size in given])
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

    def _sizes_in(self, handle: Value, count: int, state: TransformState) -> list[Index]:
        """One for each target."""
        payload = state.payload(handle)
        if len(payload) != count:
            is_param = bool(payload) and isinstance(payload[0], Attribute)
            noun = "parameter values" if is_param else "dynamic size-producing operations"
            failure = self.silenceable(f"expected as many {noun} ({len(payload)}) as target ops ({count})")
            raise failure.note("for this handle", handle.location)
        for item in payload:
            if isinstance(item, Operation) and item.results.types != [IndexType.get(self.context)]:
                failure = self.silenceable("expected sizes to be produced by ops with a single index-type result")
                raise failure.note("size producer op", item.location).note("for this handle", handle.location)
            if not isinstance(item, Operation | IntegerAttr):
                raise self.silenceable(f"expected an integer size, got {item}").note("for this handle", handle.location)
        return [item.results[0] if isinstance(item, Operation) else item.value for item in payload]

    def apply(self, state: TransformState) -> Produced:
        targets = state.ops(self.target)
        columns = [
            [size] * len(targets) if isinstance(size, int) else self._sizes_in(size, len(targets), state)
            for size in self.sizes
        ]
        for target in targets:
            if TilingInterface.of(target) is None or not target.attached:
                failure = self.silenceable("only ops implementing TilingInterface are supported")
                raise failure.note("target op", target.location)
        scalable = {loop for loop, is_scalable in enumerate(self.scalable_sizes) if is_scalable}
        tiled, *loops = produced = [state.track() for _ in self.results]
        for number, target in enumerate(targets):
            sizes = [column[number] for column in columns]
            try:
                made = tile_using_for(target, sizes, list(self.interchange), scalable)
            except ValueError as error:
                raise self.silenceable(str(error)).note("target op", target.location) from None
            tiled.extend([made.op])
            for handle, loop in zip(loops, made.loops, strict=False):
                handle.extend([loop])
        return produced
