"""SSA values and their uses."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from dialecta._ir.ambient import check_context, thread
from dialecta._ir.casters import VALUES, casting_accessors, forward_slots, run_uncast
from dialecta._ir.late import late
from dialecta._ir.locations import Location, RawLocation, materialize
from dialecta._ir.types import Type, expect
from dialecta._ir.uses import note_edit, operand_numbers, replace_uses, set_operand

if TYPE_CHECKING:
    import typing_extensions

    from dialecta._ir.attributes import Attribute
    from dialecta._ir.block import Block
    from dialecta._ir.context import Context
    from dialecta._ir.operation import Operation
    from dialecta._ir.region import Region

    T_co = typing_extensions.TypeVar("T_co", bound=Type, covariant=True, default=Type)
else:
    T_co = TypeVar("T_co", bound=Type, covariant=True)

_new = object.__new__
_SLOTS = ("_index", "_owner", "_type", "_uses", "constant")


@casting_accessors(only_types=["type"], ops=["owner", "users"])
class Value(Generic[T_co]):
    """The result of an op, or the argument of a block. A subclass is a view that equals the value it wraps."""

    __slots__ = (*_SLOTS, "_raw")
    _index: int
    _owner: Any
    _raw: Value[T_co]  # itself, unless it is a view
    _type: T_co
    _uses: dict[Operation, int]  # oldest first; maps each user to the operand number, or to `uses.SEVERAL`
    constant: Attribute | None
    """The attribute that this value equals, if a constant op defines it."""

    _is_view: ClassVar[bool] = False

    if not TYPE_CHECKING:
        __class_getitem__ = classmethod(GenericAlias)  # as upstream, where libraries read such annotations

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__module__ != __name__ and not cls._is_view:
            cls._is_view = True
            forward_slots(cls, (*_SLOTS, "_loc"))
            setattr(cls, "_raw", None)  # noqa: B010 (the instance's own `_raw` must win over the slot)
            for name, method in (("__eq__", _view_equals), ("__hash__", _view_hash)):
                if vars(cls).get(name) is None:
                    setattr(cls, name, method)
        elif cls._is_view and cls.__hash__ is None:
            setattr(cls, "__hash__", _view_hash)  # noqa: B010

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        if cls._is_view:
            return _new(cls)
        (value,) = (*arguments, *keywords.values())
        if not isinstance(value, Value) or not isinstance(value._raw, cls):
            raise ValueError(f"Cannot cast value to {cls.__name__} (from {value!r})")
        return value._raw

    def __init__(self, value: Value) -> None:
        if self._is_view:
            vars(self)["_raw"] = value._raw

    @classmethod
    def isinstance(cls, other: object) -> bool:
        """Whether `other` can be cast to this class, whichever casters are registered."""
        return isinstance(other, Value) and isinstance(other._raw, cls)

    if TYPE_CHECKING:

        @property
        def type(self) -> T_co: ...

    else:
        type = property(attrgetter("_type"))  # read most of all, and this way takes no Python frame

    @property
    def context(self) -> Context:
        return self._type._context

    @property
    def owner(self) -> Operation | Block:
        """The op whose result this is, or the block whose argument it is."""
        owner: Operation | Block = self._owner
        return owner

    @property
    def parent_block(self) -> Block | None:
        """The block in which this value is defined."""
        block: Block | None = self._owner if isinstance(self._raw, BlockArgument) else self._owner._block
        return block

    @property
    def parent_region(self) -> Region | None:
        """The region in which this value is defined."""
        block = self.parent_block
        return None if block is None else block._region

    @property
    def location(self) -> Location:
        """That of the argument, or of the op whose result this is."""
        raw = self._raw
        if raw._owner is None:  # a use that the parser has met before its definition
            return materialize((), self.context)
        return materialize(raw._loc if isinstance(raw, BlockArgument) else raw._owner._loc, self.context)

    @property
    def uses(self) -> Iterator[OpOperand]:
        """Each use, newest first. The IR may change while this is iterated."""
        value = self._raw
        return reversed([OpOperand(op, index) for op in value._uses for index in operand_numbers(value, op)])

    @property
    def users(self) -> list[Operation]:
        """Each op that uses this value, once, newest first."""
        return list(reversed(self._uses))

    @property
    def user_count(self) -> int:
        """The length of `users`, in constant time."""
        return len(self._uses)

    @property
    def has_uses(self) -> bool:
        return bool(self._uses)

    @property
    def has_one_use(self) -> bool:
        """Whether it is exactly one operand of exactly one op."""
        return len(self._uses) == 1 and len(operand_numbers(self._raw, next(iter(self._uses)))) == 1

    def get_name(self, *state: Any, **options: Any) -> str:
        """The name that printing gives this value. Takes an `AsmState`, or printing options."""
        return late.value_name(self._raw, *state, **options)

    def set_type(self, type: Type) -> None:
        """Changes the type in place. Nothing checks that its users allow the new one."""
        value: Value = self._raw
        check_context(type, value.context)
        value._type = expect(type, Type)
        if isinstance(value, BlockArgument):
            value._owner._stamp = None
        listener = thread.ambient.listener
        for op in (*value._uses, *([] if isinstance(value, BlockArgument) else [value._owner])):
            op._signature = None
            note_edit(op)
            if listener:
                listener.modified(op)

    def replace_all_uses_with(self, with_: Value) -> None:
        """Makes each operand that is this value be `with_`."""
        replace_uses(self._raw, with_._raw if isinstance(with_, Value) else as_value(with_))

    def replace_all_uses_except(self, with_: Value, exceptions: Operation | Sequence[Operation]) -> None:
        """As `replace_all_uses_with`, but leaves the operands of these ops as they are."""
        spared = {op._raw for op in (exceptions if isinstance(exceptions, Sequence) else [exceptions])}
        self.replace_uses_if(with_, lambda use: use._op not in spared)

    def replace_uses_if(self, with_: Value, condition: Callable[[OpOperand], bool]) -> None:
        """As `replace_all_uses_with`, for the uses that meet `condition`."""
        for use in self.uses:
            if condition(use):
                use.set(with_)

    def maybe_downcast(self) -> Any:
        """This value as its caster gives it, or raw where there is none."""
        return self._raw._downcast()

    def _downcast(self) -> Any:
        caster = VALUES.casters.get(self._type._definition._kind)
        if caster is None or self._is_view or not self._type._context._casters:
            return self
        return run_uncast(caster, self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        """It is copied only with the op that holds it."""
        return self

    def dump(self) -> None:
        """Prints it to standard error."""
        print(late.value_text(self._raw), file=sys.stderr)

    def __str__(self) -> str:
        return f"{type(self).__name__}({late.value_text(self._raw)})"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of type {self._type}>"


def _view_equals(self: Value, other: object) -> bool:
    return isinstance(other, Value) and other._raw is self._raw


def _view_hash(self: Value) -> int:
    return object.__hash__(self._raw)


@casting_accessors(ops=["owner"])
class OpResult(Value[T_co]):
    """A value that an op defines."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def owner(self) -> Operation: ...

    else:
        owner = property(attrgetter("_owner"))

    @property
    def result_number(self) -> int:
        return self._index


class BlockArgument(Value[T_co]):
    """A value that a block receives: from its predecessors, or from the op that holds it."""

    __slots__ = ("_loc",)
    _loc: RawLocation

    @property
    def owner(self) -> Block:
        owner: Block = self._owner
        return owner

    @property
    def arg_number(self) -> int:
        return self._index

    def set_location(self, loc: Location) -> None:
        check_context(loc, self.context)
        self._loc = loc._raw


def stale_handle(what: str) -> Callable[[Any, str], Any]:
    """`__getattribute__` for the class that an erased object is given, so that live ones need no check."""

    def refuse(self: object, name: str) -> Any:
        if name == "__class__":
            return type(self)
        raise RuntimeError(f"the {what} has been invalidated")

    return refuse


class ErasedResult(OpResult):
    __slots__ = ()
    __getattribute__ = stale_handle("value")

    def __repr__(self) -> str:
        return "<erased value>"


class ErasedArgument(BlockArgument):
    __slots__ = ()
    __getattribute__ = stale_handle("value")

    def __repr__(self) -> str:
        return "<erased value>"


@casting_accessors(values=["value"], ops=["owner"])
class OpOperand:
    """One use of a value: an operand of an op."""

    __slots__ = ("_op", "operand_number")

    def __init__(self, op: Operation, operand_number: int) -> None:
        self._op = op
        self.operand_number = operand_number

    @property
    def owner(self) -> Operation:
        """The op that has this operand."""
        return self._op

    @property
    def value(self) -> Value:
        return self._op._operands[self.operand_number]

    def set(self, value: Value) -> None:
        """Makes the operand be `value`."""
        set_operand(self._op, self.operand_number, as_value(value))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OpOperand) and other._op is self._op and other.operand_number == self.operand_number

    def __hash__(self) -> int:
        return hash((self._op, self.operand_number))


def new_result(owner: Operation | None, index: int, type: Type) -> OpResult:
    result: OpResult = _new(OpResult)
    result._raw = result
    result._owner, result._index, result._type, result._uses, result.constant = owner, index, type, {}, None
    return result


def placeholder(type: Type) -> OpResult:
    """A value that nothing defines. It stands in for one that comes later, until `replace_uses` puts that in."""
    return new_result(None, 0, type)


def new_argument(owner: Block, index: int, type: Type, loc: RawLocation) -> BlockArgument:
    argument: BlockArgument = _new(BlockArgument)
    argument._owner, argument._index, argument._type, argument._uses, argument.constant = owner, index, type, {}, None
    argument._raw, argument._loc = argument, loc
    return argument


def as_value(item: object) -> Value:
    """The raw value that `item` stands for: a value, or an op or a list with exactly one result."""
    if isinstance(item, Value):
        return item._raw
    results = getattr(item, "_results", item)
    if not isinstance(results, (tuple, list)):
        raise ValueError(f"expected a Value, but got {item!r}")
    if len(results) != 1:
        raise ValueError(f"expected one value, but got {len(results)}")
    only = results[0]
    return only if type(only) is OpResult else as_value(only)


def as_values(items: Any) -> list[Value]:
    """The raw values of a sequence, or the results of an op."""
    values = []
    for item in getattr(items, "_results", items):
        values.append(item._raw if isinstance(item, Value) else as_value(item))
    return values
