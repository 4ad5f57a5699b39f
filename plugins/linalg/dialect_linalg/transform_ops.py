"""The `transform.structured` ops. This module needs dialect-transform."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Self

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.generalization import generalize, interchange
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import is_permutation
from dialect_linalg.structured import StructuredOp
from dialect_linalg.tiling import tile_using_for, tiling_of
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
from dialecta.dialects.ext import Attr, Index, Operand, Operands, OptionalEnumAttr, Result, Results
from dialecta.ir import (
    DYNAMIC,
    Attribute,
    DenseBoolArrayAttr,
    DenseI64ArrayAttr,
    DictAttr,
    IndexType,
    IntegerAttr,
    Operation,
    StringAttr,
    Type,
    TypeAttr,
    Value,
)

_FUNCTIONAL = " attr-dict `:` functional-type(operands, results)"


def _split_result_type(arguments: Sequence[Any]) -> tuple[Any, Sequence[Any]]:
    """Builders take a result type first, or leave it out for `!transform.any_op`."""
    if isinstance(arguments[0], Value | Operation):
        return AnyOpType.get(context=arguments[0].context), arguments
    return arguments[0], arguments[1:]


class MatchInterfaceEnum(ext.Enum, summary="An interface to match"):
    """The interfaces by which `structured.match` can select ops."""

    LinalgOp, TilingInterface, LoopLikeInterface = range(3)


_IMPLEMENTATIONS = {
    MatchInterfaceEnum.LinalgOp: StructuredOp.of,
    MatchInterfaceEnum.TilingInterface: tiling_of,
    MatchInterfaceEnum.LoopLikeInterface: ext.LoopLikeOpInterface.of,
}


class MatchOp(
    TransformOp,
    name="structured.match",
    extension=STRUCTURED_OPS,
    format="(`ops` `{` $ops^ `}`)? (`interface` `{` $interface^ `}`)? (`attributes` $op_attrs^)? "
    "(`filter_result_type` `=` $filter_result_type^)? (`filter_operand_types` `=` $filter_operand_types^)? "
    "`in` $target" + _FUNCTIONAL,
):
    """The ops in the target, itself included, that meet every condition given. Inner ops come first."""

    modifies_payload = False

    results_: Result[OpHandle]
    target: Operand[OpHandle]
    ops: Attr[ext.StrArrayAttr | None] = ext.attribute(default=None, kw_only=True)
    interface: OptionalEnumAttr[MatchInterfaceEnum] = ext.attribute(default=None, kw_only=True)
    op_attrs: Attr[DictAttr | None] = ext.attribute(default=None, kw_only=True)
    filter_result_type: Attr[TypeAttr | None] = ext.attribute(default=None, kw_only=True)
    filter_operand_types: Attr[ext.TypeArrayAttr | None] = ext.attribute(default=None, kw_only=True)

    @classmethod
    def match_op_names(cls, *arguments: Any, **placement: Any) -> Self:
        """Takes a result type if it is not `!transform.any_op`, the target, and one name or several."""
        type, (target, names) = _split_result_type(arguments)
        return cls(type, target, ops=[names] if isinstance(names, str) else names, **placement)

    def _matches(self, op: Operation) -> bool:
        if self.interface is not None and _IMPLEMENTATIONS[MatchInterfaceEnum(self.interface.value)](op) is None:
            return False
        if self.op_attrs is not None and any(op.attributes.get(name) != x for name, x in self.op_attrs.items()):
            return False
        if self.filter_result_type is not None and op.results.types != [self.filter_result_type.value]:
            return False
        if self.filter_operand_types is None:
            return True
        wanted, actual = [TypeAttr(type).value for type in self.filter_operand_types], op.operands.types
        if len(wanted) not in (1, len(actual)):
            raise self.definite(
                "If filter_operand_types contains more than a type, then it must contain as much types as the number "
                "of operands in the target ops"
            )
        return actual == (wanted * len(actual) if len(wanted) == 1 else wanted)

    def apply(self, state: TransformState) -> Produced:
        targets = state.ops(self.target)
        if len(targets) != 1:
            raise self.definite("requires exactly one target handle")
        names = None if self.ops is None else {StringAttr(name).value for name in self.ops}
        return [[op for op in targets[0].walk() if (names is None or op.OPERATION_NAME in names) and self._matches(op)]]


class _RewriteEachOp(TransformEachOp, extension=STRUCTURED_OPS):
    consumes = ("target",)
    reports_tracking_failures = True

    transformed: Result[OpHandle]
    target: Operand[OpHandle]

    def build_on(self, arguments: Sequence[Any], keywords: dict[str, Any]) -> None:
        type, rest = _split_result_type(arguments)
        self.build(type, *rest, **keywords)


class GeneralizeOp(_RewriteEachOp, name="structured.generalize", format="$target" + _FUNCTIONAL):
    """Turns each named op into a `linalg.generic`."""

    target_class = StructuredOp

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, and the target."""
        self.build_on(arguments, keywords)

    def apply_to_one(self, target: StructuredOp, state: TransformState) -> Operation:
        return target if isinstance(target, GenericOp) else generalize(target)


_non_negative = ext.Constraint(
    "i64 dense array attribute whose value is non-negative",
    lambda array: isinstance(array, DenseI64ArrayAttr) and min(array, default=0) >= 0,
    convert=DenseI64ArrayAttr.get,
)


class InterchangeOp(
    _RewriteEachOp,
    name="structured.interchange",
    format="$target (`iterator_interchange` `=` $iterator_interchange^)?" + _FUNCTIONAL,
):
    """Reorders the loops of each `linalg.generic`."""

    target_class = GenericOp
    iterator_interchange: Attr[Annotated[DenseI64ArrayAttr, _non_negative]] = ext.attribute(
        default=(), stored=False, kw_only=True
    )

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, the target, and `iterator_interchange=`."""
        self.build_on(arguments, keywords)

    def verify_signature(self) -> None:
        if not is_permutation(order := list(self.iterator_interchange)):
            found = ", ".join(map(str, order))
            raise self.error(f"expects iterator_interchange to be a permutation, found {found}")

    def apply_to_one(self, target: GenericOp, state: TransformState) -> Operation:
        order, count = list(self.iterator_interchange), len(target.iterators())
        if order and len(order) != count:
            raise self.silenceable(
                f'"iterator_interchange" has length ({len(order)}) '
                f"different from the number of loops in the target operation ({count})"
            )
        if order:
            interchange(target, order)
        return target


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
    "(`interchange` `=` $interchange^)?" + _FUNCTIONAL,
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
        loop_types, (target,) = _split_result_type(arguments)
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
            if tiling_of(target) is None or not target.attached:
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
