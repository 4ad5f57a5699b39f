"""How ops come to be. Everything here takes raw objects, checks nothing and tells no listener.

To build IR in bulk where a use may come before its definition, use a `values.placeholder` for that value, or create
the ops first and `uses.add_references` afterwards. `uses.set_user_order` then gives a use list any order.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from dialecta._ir.edit import link
from dialecta._ir.operands import OwnOperands
from dialecta._ir.uses import add_operand_uses, add_successors
from dialecta._ir.values import OpResult, Value, new_result

if TYPE_CHECKING:
    from dialecta._ir.block import Block
    from dialecta._ir.locations import RawLocation
    from dialecta._ir.operation import Operation
    from dialecta._ir.region import Region
    from dialecta._ir.signature import AttributeSet, Signature
    from dialecta._ir.types import Type

_Op = TypeVar("_Op", bound="Operation")
_allocate = object.__new__

SLOTS = (
    "_attrs",
    "_block",
    "_loc",
    "_next",
    "_operands",
    "_prev",
    "_regions",
    "_results",
    "_signature",
    "_successors",
)


class OpSlots:
    """The storage of an `Operation`."""

    __slots__ = (*SLOTS, "__weakref__", "_raw")


def initialize(
    op: Operation,
    operands: Sequence[Value],
    result_types: Sequence[Type],
    attrs: AttributeSet,
    loc: RawLocation,
    successors: Sequence[Block] = (),
    regions: tuple[Region, ...] = (),
) -> None:
    """Fills an op that a constructor has allocated. It is in no block yet."""
    own = op._operands = OwnOperands(operands)
    own._op = op._raw = op
    op._attrs = attrs
    op._loc = loc
    op._block = op._prev = op._next = op._signature = None
    if operands:
        add_operand_uses(op, operands)
    if len(result_types) == 1:
        result: OpResult = _allocate(OpResult)  # `new_result`, inline for most ops
        result._raw = result
        result._owner = op
        result._index = 0
        result._type = result_types[0]
        result._uses = {}
        result.constant = op._constant_of(attrs, result._type) if not operands and op._is_constant else None
        op._results = (result,)
    else:
        op._results = _new_results(op, result_types) if result_types else ()
    op._successors = op._regions = ()
    if successors:
        add_successors(op, successors)
    if regions:
        add_regions(op, regions)


def _new_results(op: Operation, types: Sequence[Type]) -> tuple[OpResult, ...]:
    return tuple([new_result(op, index, type) for index, type in enumerate(types)])


def create_op(
    kind: type[_Op],
    operands: Sequence[Value],
    result_types: Sequence[Type],
    attrs: AttributeSet,
    loc: RawLocation,
    successors: Sequence[Block] = (),
    regions: tuple[Region, ...] = (),
) -> _Op:
    """A new op, which is in no block yet."""
    op = _allocate(kind)
    initialize(op, operands, result_types, attrs, loc, successors, regions)
    return op


def insert_like(
    signature: Signature,
    operands: Sequence[Value],
    loc: RawLocation,
    block: Block,
    before: Operation | None = None,
    successors: Sequence[Block] = (),
) -> Operation:
    """A new op in `block`, which has no regions yet. The operands and successors must agree with it.

    Tuned: it is `create_op` and `link` for most of the ops that are read from a file.
    """
    op: Any = _allocate(OpSlots)  # its class comes last, since stores are fast where the class never varies
    own = op._operands = OwnOperands(operands)
    own._op = op._raw = op
    op._attrs = signature.attrs
    op._loc = loc
    op._signature = signature
    op._regions = op._successors = ()
    if operands:
        add_operand_uses(op, operands)
    if successors:
        add_successors(op, successors)
    types = signature.result_types
    if len(types) == 1:
        result = _allocate(OpResult)
        result._raw = result
        result._owner = op
        result._index = 0
        result._type = types[0]
        result._uses = {}
        result.constant = signature.constant
        op._results = (result,)
    else:
        op._results = _new_results(op, types) if types else ()
    last = block._last
    if before is None and last is not None and block._index is None:
        op._block, op._prev, op._next = block, last, None
        op.__class__ = signature.kind
        last._next = block._last = op
        block._stamp = None
    else:
        op.__class__ = signature.kind
        link(op, block, before)
    return op  # type: ignore[no-any-return]


def append_copies(
    op: Operation | None, block: Block, mapping: dict[Any, Any], copies: list[Operation]
) -> Operation | None:
    """Appends to a new block copies of `op` and those after it, with no operands, successors or regions.

    It stops after an op that has regions, and returns that. `mapping` learns each op and result, and `copies` gets
    each op and then its copy. Tuned: it is `create_op` and `link` for all that is cloned.
    """
    last = block._last
    while op is not None:
        copy: Any = _allocate(OpSlots)
        own = copy._operands = OwnOperands()
        own._op = copy._raw = mapping[op] = copy
        copy._attrs = op._attrs
        copy._loc = op._loc
        copy._regions = copy._successors = ()
        copy._block = block
        copy._prev = last
        copy._next = copy._signature = None
        results = op._results
        if len(results) == 1:
            old = results[0]
            result = _allocate(OpResult)
            result._raw = mapping[old] = result
            result._owner = copy
            result._index = 0
            result._type = old._type
            result._uses = {}
            result.constant = old.constant
            copy._results = (result,)
        elif results:
            copy._results = _new_results(copy, [old._type for old in results])
            mapping.update(zip(results, copy._results, strict=True))
        else:
            copy._results = ()
        copy.__class__ = type(op)
        if last is None:
            block._first = copy
        else:
            last._next = copy
        last = copy
        copies += (op, copy)
        if op._regions:
            break
        op = op._next
    block._last = last
    return op


def add_regions(op: Operation, regions: tuple[Region, ...]) -> None:
    """Gives a new op its regions."""
    op._regions = regions
    for region in regions:
        region._owner = op


def stand_in(
    kind: type[_Op],
    operands: Sequence[Value],
    attrs: AttributeSet,
    loc: RawLocation = (),
    regions: tuple[Region, ...] = (),
    successors: tuple[Block, ...] = (),
    results: tuple[OpResult, ...] = (),
) -> _Op:
    """An op that is only to be read. It borrows its parts, so it is neither their user nor their owner."""
    op = _allocate(kind)
    op._operands = OwnOperands(operands)
    op._operands._op = op._raw = op
    op._attrs, op._loc, op._regions, op._successors, op._results = attrs, loc, regions, successors, results
    op._block = op._prev = op._next = op._signature = None
    return op


def with_operands(op: _Op, operands: Sequence[Value]) -> _Op:
    """A `stand_in` for `op` that has other operands."""
    return stand_in(type(op), operands, op._attrs, op._loc, op._regions, op._successors, op._results)
