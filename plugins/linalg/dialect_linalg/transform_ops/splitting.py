"""Splitting an op along a loop, and the sizes at which to do so."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_affine import AffineApplyOp
from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.sizes import indices_in, silenceably
from dialect_scf.tiling import continuous_tile_sizes, multi_tile_sizes, split_op
from dialect_shaping import index_value
from dialect_shaping.tiling import TilingInterface
from dialect_transform import OpHandle, OpHandleOrParam, Produced, TransformEachOp, TransformOp, TransformState
from dialect_transform.handles import ParamType, Payload, payload_class
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, OptionalOperand, Result
from dialecta.ir import (
    DYNAMIC,
    AffineMap,
    Attribute,
    FunctionType,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    Operation,
    Type,
)
from dialecta.rewrite import BeforeOp

_NonNegative = Annotated[IntegerAttr, ext.scalar_attr(ext.signless(64)) & ext.at_least(0)]


class OneResultType(ext.Directive):
    """`(target) -> type`, where two results have that type."""

    count = 2

    @classmethod
    def parse(cls, parser: ext.OpParser) -> tuple[Type, ...]:
        start, type = parser.position, parser.parse_type()
        if not isinstance(type, FunctionType):
            raise parser.error(f"invalid kind of type specified: expected builtin.function, but found '{type}'", start)
        if len(type.inputs) != 1 or len(type.results) != 1:
            raise parser.error("expects a trailing functional type with one argument and one result", start)
        return (type.inputs[0], *[type.results[0]] * cls.count)

    @classmethod
    def print(cls, printer: ext.OpPrinter, op: Operation, target: Type, result: Type, *_: Type) -> None:
        printer.print(FunctionType.get([target], [result], op.context))


class OneTypeForThreeResults(OneResultType):
    """The same for three results."""

    count = 3


class _SizesOp(TransformOp, extension=STRUCTURED_OPS):
    """Gives parameters, or else builds ops that compute the sizes."""

    reports_tracking_failures = True

    @property
    def gives_parameters(self) -> bool:
        return payload_class(self.results[0].type) is Attribute

    def effects(self) -> list[ext.Effect]:
        effects = super().effects()
        return effects[:-1] if self.gives_parameters else effects

    def verify_signature(self) -> None:
        if len(set(self.results.types)) != 1:
            raise self.error("expects all results type to be the same")

    def check_target(self, target: Operation, loop: int) -> None:
        sizes = target.static_loop_sizes() if isinstance(target, StructuredOp) else None
        if self.gives_parameters and (sizes is None or sizes[loop : loop + 1] == [DYNAMIC]):
            failure = self.silenceable("cannot compute parametric tile sizes for dynamically shaped payload op")
            raise failure.note("payload op", target.location)

    def payload_for(self, size: Index, target: Operation) -> Payload:
        if not isinstance(size, int):
            return ext.as_value(size).owner  # type: ignore[return-value]
        if self.gives_parameters:
            type = self.results[0].type
            element = ParamType(type).type if ParamType.isinstance(type) else IntegerType.get_signless(64, self.context)
            return IntegerAttr.get(element, size)
        return AffineApplyOp(
            AffineMap.get_constant(size, self.context), [], loc=target.location, ip=InsertionPoint(target)
        )


class MultiTileSizesOp(
    _SizesOp,
    TransformEachOp,
    name="structured.multitile_sizes",
    format="$target attr-dict `:` "
    "custom<OneTypeForThreeResults>(type($target), type($low_size), type($high_size), type($split_point))",
    directives=[OneTypeForThreeResults],
):
    """Two tile sizes near `target_size` that fill a loop exactly, and the point at which the second takes over."""

    target_class = StructuredOp

    low_size: Result[OpHandleOrParam]
    high_size: Result[OpHandleOrParam]
    split_point: Result[OpHandleOrParam]
    target: Operand[OpHandle]
    dimension: Attr[ext.I64Attr]
    target_size: Attr[ext.I64Attr]
    divisor: Attr[ext.I64Attr] = ext.attribute(default=1, kw_only=True)

    def __init__(self, result_type: Type, target: Any, *, dimension: Any, target_size: Any, **keywords: Any) -> None:
        """All three results have one type."""
        self.build(result_type, result_type, result_type, target, dimension, target_size, **keywords)

    def apply_to_one(self, target: Operation, state: TransformState) -> list[Payload]:
        self.check_target(target, self.dimension.value)
        with silenceably(self, target):
            sizes = multi_tile_sizes(target, self.dimension.value, self.target_size.value, self.divisor.value)
        return [self.payload_for(size, target) for size in sizes]


class ContinuousTileSizesOp(
    _SizesOp,
    name="structured.continuous_tile_sizes",
    format="$target attr-dict `:` custom<OneResultType>(type($target), type($tile_sizes), type($chunk_sizes))",
    directives=[OneResultType],
):
    """`target_size` and the powers of two below it, and the chunk of a loop that the tiles of each size fill."""

    tile_sizes: Result[OpHandleOrParam]
    chunk_sizes: Result[OpHandleOrParam]
    target: Operand[OpHandle]
    dimension: Attr[_NonNegative]
    target_size: Attr[_NonNegative]

    def apply(self, state: TransformState) -> Produced:
        if len(targets := state.ops(self.target)) != 1:
            raise self.silenceable(f"requires exactly one target (got {len(targets)})")
        (target,) = targets
        self.check_target(target, self.dimension.value)
        with silenceably(self, target):
            pairs = continuous_tile_sizes(target, self.dimension.value, self.target_size.value)
        with BeforeOp(target):
            sizes = [size if self.gives_parameters else index_value(size) for size, _ in pairs]
        return [[self.payload_for(size, target) for size in part] for part in (sizes, [chunk for _, chunk in pairs])]


class SplitOp(TransformOp, name="structured.split", extension=STRUCTURED_OPS):
    """Splits each target in two along a loop, or one target into `multiway` chunks. All lower parts come first."""

    consumes = ("target",)
    reports_tracking_failures = True

    split_list: Result[OpHandle]
    target: Operand[OpHandle]
    dimension: Attr[ext.I64Attr]
    dynamic_chunk_sizes: OptionalOperand[OpHandleOrParam] = ext.operand(default=None, kw_only=True)
    static_chunk_sizes: Attr[ext.I64Attr]
    multiway: Attr[bool] = ext.attribute(default=False, kw_only=True)

    def __init__(self, target: Any, dimension: Any, chunk_sizes: Any, **keywords: Any) -> None:
        """`chunk_sizes` is a number, a handle or a parameter."""
        (static,), dynamic = ext.split_indices([chunk_sizes])
        handle = ext.as_value(target)
        self.build(handle.type, handle, dimension, static, dynamic_chunk_sizes=next(iter(dynamic), None), **keywords)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        operands = [parser.parse_operand()]
        parser.expect("after")
        sizes = parser.parse_optional_operand()
        static = parser.parse_integer() if sizes is None else DYNAMIC
        state.attributes = parser.parse_attribute_dict()
        state.attributes["static_chunk_sizes"] = IntegerAttr.get(IntegerType.get_signless(64, parser.context), static)
        parser.expect(":")
        state.types, start = [parser.parse_type()], parser.position
        types = list(state.types)
        if sizes is not None:
            parser.expect(",")
            operands.append(sizes)
            types.append(parser.parse_type())
        state.operands = parser.resolve_all(operands, types, start)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        sizes = self.dynamic_chunk_sizes
        after = self.static_chunk_sizes.value if sizes is None else printer.name(sizes)
        printer.write(f" {printer.name(self.target)} after {after} ")
        printer.print_attribute_dict(dict(self.attributes.items()), ["static_chunk_sizes"])
        printer.write(f" : {printer.list_text(self.operands.types)}")

    def verify_signature(self) -> None:
        if (self.static_chunk_sizes.value == DYNAMIC) == (self.dynamic_chunk_sizes is None):
            raise self.error("expects either a dynamic or a static split point to be provided")

    def _split(self, target: Operation, size: Index) -> tuple[Operation, Operation | None]:
        with silenceably(self, target):
            return split_op(target, self.dimension.value, size)

    def _split_many_ways(self, target: Operation, sizes: Sequence[Index]) -> list[Operation]:
        parts = [target]
        for size in sizes:
            first, rest = self._split(parts.pop(), size)
            parts += [first] if rest is None else [first, rest]
            if rest is None:
                break
        return parts

    def apply(self, state: TransformState) -> Produced:
        targets, handle = state.ops(self.target), self.dynamic_chunk_sizes
        if self.multiway and len(targets) != 1:
            raise self.silenceable(f"requires exactly one target when multiway split is enabled (got {len(targets)})")
        sizes = [self.static_chunk_sizes.value] * len(targets) if handle is None else indices_in(self, handle, state)
        if not self.multiway and len(sizes) != len(targets):
            raise self.definite(
                f"expected the dynamic split point handle to point to as many operations ({len(sizes)}) "
                f"as the target handle ({len(targets)})"
            )
        for target in targets:
            if TilingInterface.of(target) is None:
                raise self.silenceable("only applies to structured ops").note("target op", target.location)
        if self.multiway:
            return [self._split_many_ways(targets[0], sizes)]
        firsts, seconds = state.track(), state.track()
        for target, size in zip(targets, sizes, strict=True):
            first, second = self._split(target, size)
            firsts.extend([first])
            seconds.extend([second])
        if 0 < len(list(seconds)) < len(targets):
            failure = self.silenceable("splitting does not produce the second part for a subset of targets")
            raise failure.note("expected splitting to produce the second part of all or none of the targets")
        return [[*firsts, *seconds]]
