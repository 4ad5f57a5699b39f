"""Operations."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from operator import attrgetter
from typing import IO, TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeVar, overload

from dialecta._ir import edit
from dialecta._ir.ambient import check_context, raise_wrong_context, resolve_context, thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block, raw_location
from dialecta._ir.casters import OPS, apply_casters, casting_accessors
from dialecta._ir.clone import IRMapping, clone_op
from dialecta._ir.creation import OpSlots, initialize
from dialecta._ir.insertion import InsertionPoint
from dialecta._ir.late import late
from dialecta._ir.lists import OpAttributeMap, OpResultList, OpSuccessors
from dialecta._ir.locations import Location, RawLocation, is_unknown, materialize
from dialecta._ir.operands import OpOperandList, OwnOperands
from dialecta._ir.region import Region, new_regions
from dialecta._ir.signature import PROPERTIES, AttributeSet, Signature, attribute_set
from dialecta._ir.types import Type, expect, raw_types
from dialecta._ir.uses import note_edit, set_operand, set_operands
from dialecta._ir.values import OpOperand, OpResult, Value, as_value, as_values
from dialecta._ir.walk import WalkOrder, WalkResult, post_order, pre_order, run_walk
from dialecta._support.diagnostics import Diagnostic, DiagnosticError, DiagnosticSeverity, MLIRError
from dialecta._support.highlight import highlighted
from dialecta._support.source import source_of

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.dialect import Dialect

_Op = TypeVar("_Op", bound="Operation")
_allocate = object.__new__

Where = InsertionPoint | Literal[False] | None
"""An insertion point; None for the current one, if there is one; False for none."""


@casting_accessors(
    values=["operands", "results", "result"], ops=["opview", "create", "parse", "clone", "next_op", "previous_op"]
)
class Operation(OpSlots):
    """An op. Its class is its op class, and the class holds its name and its traits."""

    __slots__ = ()
    _attrs: AttributeSet
    _block: Block | None
    _loc: RawLocation
    _next: Operation | None
    _operands: OwnOperands
    _prev: Operation | None
    _raw: Self  # itself, unless it is a view
    _regions: tuple[Region, ...]
    _results: tuple[OpResult, ...]
    _signature: Signature | None  # None until asked for, and after a change
    _successors: tuple[Block, ...]

    OPERATION_NAME: ClassVar[str]
    _dialect: ClassVar[type[Dialect] | None] = None  # None for an unregistered op
    _spec: ClassVar[Any] = None
    _traits: ClassVar[tuple[Any, ...]] = ()
    _trait_classes: ClassVar[frozenset[type]] = frozenset()  # with their bases
    _inherent: ClassVar[frozenset[str]] = frozenset()
    _hides_generic_names: ClassVar[bool] = False

    # The traits that hot paths ask about.
    _is_erased: ClassVar[bool] = False
    _is_constant: ClassVar[bool] = False
    _constant_of: ClassVar[Any] = staticmethod(lambda attrs, type: attrs.get("value"))
    _is_commutative: ClassVar[bool] = False
    _is_effect_free: ClassVar[bool] = False
    _effect_kinds: ClassVar[frozenset[Any] | None] = None  # of its own effects, where the declaration settles them
    _is_never_dead: ClassVar[bool] = True
    _has_recursive_effects: ClassVar[bool] = False
    _is_removable: ClassVar[bool] = False  # when its results are unused, whatever is inside it
    _names_results: ClassVar[bool] = False
    _is_isolated: ClassVar[bool] = False
    _is_symbol_table: ClassVar[bool] = False
    _uses_symbols: ClassVar[bool] = False
    _is_terminator: ClassVar[bool] = False
    _may_be_terminator: ClassVar[bool] = True
    _may_lack_terminator: ClassVar[bool] = True
    _has_graph_regions: ClassVar[bool] = False

    @staticmethod
    def create(
        name: str,
        results: Iterable[Type] | None = None,
        operands: Iterable[Value] | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        successors: Iterable[Block] | None = None,
        regions: int = 0,
        loc: Location | None = None,
        ip: Where = None,
        infer_type: bool = False,
    ) -> Operation:
        """Builds an op by name, with `regions` empty regions. `infer_type` works out the result types."""
        if regions < 0:
            raise ValueError("number of regions must be >= 0")
        context = resolve_context(None if loc is None else loc._context)
        kind = context._operation_class(name)
        attrs = {key: expect(attribute, Attribute) for key, attribute in (attributes or {}).items()}
        values, types = as_values(operands or ()), raw_types(results or ())
        if kind._spec is not None:
            kind._spec.add_defaults(attrs, context)
            if infer_type:
                types = kind._spec.infer_for_builder(values, attrs, context)
        elif infer_type:
            raise ValueError(f"type inference was requested for '{name}', which is not registered")
        op = _allocate(kind)
        op._build(values, types, attribute_set(context, attrs), list(successors or ()), regions, loc, ip)
        return op.operation if thread.ambient.casting else op

    def _build(
        self,
        operands: Sequence[Value],
        result_types: Sequence[Type],
        attrs: AttributeSet,
        successors: Sequence[Block],
        region_count: int,
        loc: Location | None,
        ip: Where,
    ) -> None:
        """Fills and inserts a new op. All checks come first, so that a failure leaves no trace."""
        ambient, context = thread.ambient, attrs.context
        where = ambient.location
        if ambient.tracebacks is not None and ambient.casting:
            loc = ambient.tracebacks.location(loc, context)
        if loc is not None or where is None or ambient.context is not context:
            where = raw_location(loc, context)
        for operand in operands:
            if operand._type._context is not context:
                raise_wrong_context(operand)
        for type in result_types:
            if type._context is not context:
                raise_wrong_context(type)
        if successors:
            for successor in successors:
                check_context(successor, context)
        regions = new_regions(context, region_count) if region_count else ()
        point = ambient.ip if ip is None else ip
        if not point:
            initialize(self, operands, result_types, attrs, where, successors, regions)
            return
        before = point._before
        block = point._block if before is None else before._block or point._target()
        last = block._last
        if last is not None and last._is_terminator and before is None:
            point._target()  # raises
        if block._context is not context:
            raise_wrong_context(point)
        initialize(self, operands, result_types, attrs, where, successors, regions)
        if before is None and last is not None and block._index is None:  # `edit.link`, inline for most ops
            self._block, self._prev = block, last
            last._next = block._last = self
            block._stamp = None
        else:
            edit.link(self, block, before)
        if ambient.listener is not None:
            ambient.listener.inserted(self)

    @classmethod
    def parse(cls, source: str | bytes, *, source_name: str = "", context: Context | None = None) -> Self:
        """Reads and verifies text or bytecode that holds one op, which is then in no block. Raises `MLIRError`."""
        op: Any = late.parse_operation(resolve_context(context), source_of(source_name or "-", source))
        expected = getattr(cls, "OPERATION_NAME", op.OPERATION_NAME)
        if expected != op.OPERATION_NAME:
            raise MLIRError(f"Expected a '{expected}' op, got: '{op.OPERATION_NAME}'")
        return op  # type: ignore[no-any-return]

    @property
    def name(self) -> str:
        """The op's full name, such as "arith.addi". A field may hide this; `op.operation.name` always gives it."""
        return self.OPERATION_NAME

    @property
    def context(self) -> Context:
        return self._attrs.context

    @property
    def location(self) -> Location:
        return self._location()

    @location.setter
    def location(self, loc: Location) -> None:
        self._loc = raw_location(loc, self._attrs.context)
        note_edit(self)

    def fill_location_from(self, other: Operation) -> None:
        """Takes the location of `other`, if this op's own is unknown."""
        if is_unknown(self._loc, self._attrs.context):
            check_context(other, self._attrs.context)
            self._loc = other._loc

    def _location(self) -> Location:
        location = self._loc = materialize(self._loc, self._attrs.context)
        return location

    @property
    def operation(self) -> Operation:
        """This op with its generic attributes, even where a field hides one, as `name` in a function."""
        op = self._raw
        return op._generic_view() if op._hides_generic_names else op

    def _generic_view(self) -> Operation:
        """For a raw op. Only an `OpView` has fields that can hide a generic attribute."""
        return self

    @property
    def opview(self) -> Operation:
        """This op as an instance of its op class, with that class's fields."""
        return self._raw

    def _downcast(self) -> Any:
        view = OPS.casters.get(self.OPERATION_NAME)
        return self if view is None or self._raw is not self or not self._attrs.context._casters else view(self)

    @property
    def attributes(self) -> OpAttributeMap:
        """All attributes by name. Assigning to an item or deleting it changes the op."""
        view = _allocate(OpAttributeMap)  # which spares the call of its constructor
        view._op = self._raw
        return view

    @property
    def discardable_attributes(self) -> dict[str, Attribute]:
        """The attributes that the op's declaration does not name."""
        if self._inherent.issuperset(self._attrs):
            return {}
        return {name: value for name, value in self._attrs.items() if name not in self._inherent and name != PROPERTIES}

    @property
    def op_operands(self) -> list[OpOperand]:
        """Each operand as a use, which knows its number and can be set."""
        return [OpOperand(self._raw, index) for index in range(len(self._operands))]

    @property
    def results(self) -> OpResultList:
        return OpResultList(self._results)

    @property
    def result(self) -> OpResult:
        """The only result. Raises `ValueError` if there are more or none."""
        if len(self._results) != 1:
            raise ValueError(
                f"Cannot call .result on operation {self.OPERATION_NAME} which has {len(self._results)} results "
                "(it is only valid for operations with a single result)"
            )
        return self._results[0]

    if TYPE_CHECKING:

        @property
        def operands(self) -> OpOperandList[Value]: ...

        @property
        def regions(self) -> tuple[Region, ...]: ...

    else:  # read for every op in a visit, and this way they take no Python frame
        operands = property(attrgetter("_operands"))
        regions = property(attrgetter("_regions"))

    @property
    def successors(self) -> OpSuccessors:
        return OpSuccessors(self._raw)

    @property
    def has_uses(self) -> bool:
        """Whether any of its results is used."""
        results = self._results
        return bool(results[0]._uses) if len(results) == 1 else any(result._uses for result in results)

    @property
    def is_registered(self) -> bool:
        """Whether a dialect defines this op."""
        return self._dialect is not None

    @property
    def dialect_class(self) -> type[Dialect] | None:
        """The dialect that defines this op; None if it is not registered."""
        return self._dialect

    @property
    def is_terminator(self) -> bool:
        """Whether it is declared to end a block. False for an op that is not registered."""
        return self._is_terminator

    @classmethod
    def has_trait(cls, trait: type, context: Context | None = None) -> bool:
        """Whether the op class has this trait, or one that derives from it."""
        return trait in cls._trait_classes

    @property
    def attached(self) -> bool:
        """Whether it is in a block."""
        return self._block is not None

    @property
    def block(self) -> Block:
        """The block that holds this op. Raises `ValueError` if there is none."""
        return self._attached_block()

    def _attached_block(self) -> Block:
        if self._block is None:
            raise ValueError(f"'{self.OPERATION_NAME}' is in no block")
        return self._block

    @property
    def parent(self) -> Operation | None:
        """The closest op around this one, if any."""
        parent = self._parent_op()
        return None if parent is None else parent.operation

    def _parent_op(self) -> Operation | None:
        block = self._block
        return None if block is None or block._region is None else block._region._owner

    @overload
    def parent_of_type(self, kind: type[_Op]) -> _Op | None: ...

    @overload
    def parent_of_type(self, kind: tuple[type, ...]) -> Operation | None: ...

    def parent_of_type(self, kind: type | tuple[type, ...]) -> Operation | None:
        """The closest op around this one that is a `kind`."""
        op = self._parent_op()
        while op is not None and not isinstance(op, kind):
            op = op._parent_op()
        return op

    def is_ancestor_of(self, other: Operation | None) -> bool:
        """Whether `other` is this op, or lies inside it."""
        me, other = self._raw, None if other is None else other._raw
        while other is not None and other is not me:
            other = other._parent_op()
        return other is me

    @property
    def next_op(self) -> Operation | None:
        """The op that follows in its block, if any."""
        return self._next

    @property
    def previous_op(self) -> Operation | None:
        """The op that precedes in its block, if any."""
        return self._prev

    def is_before_in_block(self, other: Operation) -> bool:
        """Whether it comes before `other`, which must be in the same block."""
        if other._block is not self._attached_block():
            raise ValueError("the ops are not in the same block")
        order = self._attached_block()._order()
        return order[self._raw] < order[other._raw]

    def move_before(self, other: Operation) -> None:
        edit.move(self._raw, other._attached_block(), other._raw)

    def move_after(self, other: Operation) -> None:
        edit.move(self._raw, other._attached_block(), other._next)

    def detach_from_parent(self) -> Self:
        """Takes it out of its block, and returns it. It keeps its operands and its uses."""
        if self._block is None:
            raise ValueError("Detached operation has no parent.")
        edit.unlink(self._raw)
        return self

    erase = edit.erase

    def replace_with(self, replacement: Operation | Value | Sequence[Value]) -> None:
        """Replaces all uses of the results, and erases this op."""
        edit.replace(self._raw, [replacement._raw] if isinstance(replacement, Value) else as_values(replacement))

    def set_operands(self, operands: Iterable[Value]) -> None:
        """Replaces all operands, with any number. Attributes that hold the sizes of groups are left as they are."""
        set_operands(self._raw, as_values(operands))

    def replace_uses_of_with(self, of: Value, with_: Value) -> None:
        """Makes each operand that is `of` be `with_`. Ops inside this one are left as they are."""
        for index, operand in enumerate(self._operands):
            if operand is of._raw:
                set_operand(self._raw, index, as_value(with_))

    def clone(self, ip: Where = None, *, mapping: IRMapping | None = None, with_regions: bool = True) -> Self:
        """A deep copy. `mapping` replaces the values and blocks that it uses, and learns those it defines."""
        point = thread.ambient.ip if ip is None else ip
        if point:
            check_context(point._target(), self._attrs.context)
        copy = clone_op(self._raw, {} if mapping is None else mapping, with_regions)
        if point:
            point.insert(copy)
            if copy._regions and thread.ambient.listener:
                edit.notify_inserted(list(pre_order(copy))[1:])
        return copy

    @overload
    def walk(self, *, walk_order: WalkOrder = ...) -> Iterator[Operation]: ...

    @overload
    def walk(self, *, walk_order: WalkOrder = ..., op_class: type[_Op]) -> Iterator[_Op]: ...

    @overload
    def walk(
        self, callback: Callable[[Any], WalkResult | None], walk_order: WalkOrder = ..., op_class: type | None = ...
    ) -> None: ...

    def walk(
        self,
        callback: Callable[[Any], WalkResult | None] | None = None,
        walk_order: WalkOrder = WalkOrder.POST_ORDER,
        op_class: type[Any] | None = None,
    ) -> Iterator[Operation] | None:
        """Visits this op and all inside it, or only those of `op_class`. With no callback, gives an iterator."""
        kind = getattr(op_class, "_raw_class", op_class)
        name = getattr(kind, "OPERATION_NAME", None)
        if callback is None:
            ops = pre_order(self._raw) if walk_order is WalkOrder.PRE_ORDER else post_order(self._raw)
            if kind is None:
                return (op._generic_view() if op._hides_generic_names else op for op in ops)
            return (apply_casters(op) for op in ops if isinstance(op, kind) or name == op.OPERATION_NAME)

        def visit_chosen(seen: Operation) -> WalkResult | None:
            op = seen._raw
            return callback(apply_casters(op)) if isinstance(op, kind) or name == op.OPERATION_NAME else None  # type: ignore[arg-type]

        run_walk(self._raw, callback if kind is None else visit_chosen, walk_order)
        return None

    def verify(self) -> bool:
        """Returns True, or raises `MLIRError`."""
        with self._attrs.context._capturing("Verification failed"):
            late.verify(self._raw)
        return True

    def error(self, message: str, *, prefix: bool = True) -> DiagnosticError:
        """An error about this op, to be raised. The message starts with the op's name, unless `prefix` is off."""
        prefixed = f"'{self.OPERATION_NAME}' op {message}" if prefix else message
        return DiagnosticError(self._location(), prefixed, self._raw)

    def emit_warning(self, message: str) -> None:
        """Passes a warning about this op to the context's handlers."""
        self._attrs.context._emit(Diagnostic(DiagnosticSeverity.WARNING, self._location(), message), self._raw)

    def emit_remark(self, message: str) -> None:
        """Passes a remark about this op to the context's handlers."""
        self._attrs.context._emit(Diagnostic(DiagnosticSeverity.REMARK, self._location(), message), self._raw)

    def get_asm(self, binary: bool = False, *arguments: Any, **options: Any) -> Any:
        """The op's text. The options are the fields of `PrintOptions`."""
        text = late.operation_text(self._raw, *arguments, **options)
        return text.encode("utf-8", "surrogateescape") if binary else text

    def print(self, *arguments: Any, file: IO[Any] | None = None, binary: bool = False, **options: Any) -> None:
        """Writes what `get_asm` gives to `file`, or to standard output."""
        (file or sys.stdout).write(Operation.get_asm(self, binary, *arguments, **options))

    def write_bytecode(self, file: IO[bytes] | str, desired_version: int | None = None) -> None:
        """Writes the op to a binary file or a path, by default in the newest version of the format, which is 6.

        Raises `ValueError`, having written nothing, if the op cannot be stored.
        """
        pieces = list(late.bytecode_pieces(self._raw, desired_version))
        with open(file, "wb") if isinstance(file, str) else nullcontext(file) as stream:
            for piece in pieces:
                stream.write(piece)

    def dump(self) -> None:
        """Prints it to standard error."""
        print(self, file=sys.stderr)

    def __reduce__(self) -> tuple[Any, ...]:
        return late.reduce(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A detached clone in the same context. What is inside this op is then deep-copied to what is inside that."""
        mapping: IRMapping = {}
        copy = self.clone(False, mapping=mapping)
        memo.update({id(original): twin for original, twin in mapping.items()})
        return copy

    def _repr_html_(self) -> str:
        return f"<pre>{highlighted(late.operation_text(self._raw, large_elements_limit=100))}</pre>"

    def __str__(self) -> str:
        return late.operation_text(self._raw)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} '{self.OPERATION_NAME}'>"


def op_factory(kind: type[_Op], attrs: AttributeSet) -> Callable[[list[Value], Sequence[Type]], _Op]:
    """A function of raw operands and result types, which builds an op at the current insertion point."""

    def create(operands: list[Value], types: Sequence[Type]) -> _Op:
        op = _allocate(kind)
        op._build(operands, types, attrs, (), 0, None, None)
        return op

    return create
