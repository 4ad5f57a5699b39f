"""A flat form of IR for other processes: quicker than text, and it keeps the order of uses, which passes see."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from dialecta._ir import edit
from dialecta._ir.attributes import IntegerAttr
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.creation import create_op
from dialecta._ir.elements import Resource
from dialecta._ir.locations import RawLocation, materialize
from dialecta._ir.operation import Operation
from dialecta._ir.region import new_regions
from dialecta._ir.signature import AttributeSet, Signature, attribute_set, signature_of
from dialecta._ir.uniqued import Uniqued, descendants, intern, with_children
from dialecta._ir.uses import add_references, set_user_order
from dialecta._ir.values import Value


class _Shared(NamedTuple):
    """Stands for an entry of the table."""

    number: int


class _Named(NamedTuple):
    """Stands for a class of types or attributes that each context makes for itself."""

    namespace: str
    mnemonic: str
    is_type: bool


def _reference(definition: Any) -> type | _Named:
    dialect = getattr(definition, "_dialect", None)
    if dialect is None or not dialect.is_defined_in_ir:
        return definition  # type: ignore[no-any-return]
    return _Named(dialect.DIALECT_NAMESPACE, definition.mnemonic, definition in dialect._types.values())


class _Blob(NamedTuple):
    name: str
    wanted_name: str
    data: bytes | None
    alignment: int


class Table:
    """The interned objects that both sides know, by number. `take_additions` tells the other of new ones.

    Source offsets below `known_offsets` mean the same on both sides.
    """

    def __init__(self, context: Context, known_offsets: int, *, is_copy: bool = False) -> None:
        self._is_copy = is_copy  # a copy keeps the names of resources; the original makes new ones unique
        self._context, self._known_offsets = context, known_offsets
        self._items: list[Uniqued] = []
        self._numbers: dict[Uniqued, int] = {}
        self._seen: set[Uniqued] = set()
        self._additions: list[tuple[type | _Named, tuple[Any, ...]]] = []
        self._resources: dict[str, Resource] = {}

    def number(self, item: Uniqued) -> int:
        for node in () if item in self._numbers else descendants(item, self._seen):
            params = with_children(node._params, lambda child: _Shared(self._numbers[child]))
            self._additions.append((_reference(node._definition), tuple(map(self._packed, params))))
            self._add(node)
        return self._numbers[item]

    def _packed(self, param: Any) -> Any:
        if not isinstance(param, Resource):
            return bytes(param) if isinstance(param, memoryview) else param
        self._resources[param.name] = param
        return _Blob(param.name, param.wanted_name, None if param.data is None else bytes(param.data), param.alignment)

    def _add(self, item: Uniqued) -> None:
        self._numbers[item] = len(self._items)
        self._items.append(item)
        self._seen.add(item)

    def take_additions(self) -> list[Any]:
        additions, self._additions = self._additions, []
        return additions

    def apply_additions(self, additions: Sequence[Any]) -> None:
        for definition, packed in additions:
            if isinstance(definition, _Named):
                dialect = self._context._dialects[definition.namespace]
                definition = (dialect._types if definition.is_type else dialect._attributes)[definition.mnemonic]
            params = self._unpacked(packed)
            is_integer = issubclass(definition, IntegerAttr)
            self._add(IntegerAttr.get(*params) if is_integer else intern(definition, self._context, *params))

    def _unpacked(self, param: Any) -> Any:
        if isinstance(param, _Shared):
            return self._items[param.number]
        if isinstance(param, _Blob):
            if param.name not in self._resources:
                made = self._resources[param.name] = Resource(
                    param.name if self._is_copy else param.wanted_name, self._context
                )
                made.data, made.alignment = None if param.data is None else memoryview(param.data), param.alignment
            return self._resources[param.name]
        return tuple(map(self._unpacked, param)) if type(param) is tuple else param

    def pack_location(self, loc: RawLocation) -> int:
        if type(loc) is int and 0 <= loc < self._known_offsets:
            return loc
        return ~self.number(materialize(loc, self._context))

    def unpack_location(self, packed: int) -> Any:
        return packed if packed >= 0 else self._items[~packed]

    def pack(self, root: Operation, emptied: Container[Operation] = ()) -> tuple[Any, ...]:
        """The operands of `root` and the insides of the ops in `emptied` are left out."""
        ops, blocks, values = [root], dict[Block, int](), dict[Value, int]()
        shapes: dict[Signature, int] = {}
        shape_rows, op_rows, block_rows = [], [], []
        for number, op in enumerate(ops):
            signature = op._signature or signature_of(op)
            if signature not in shapes:
                shapes[signature] = len(shapes)
                attributes = [(name, self.number(value)) for name, value in op._attrs.items()]
                types = [self.number(result._type) for result in op._results]
                shape_rows.append((op.OPERATION_NAME, attributes, types, len(op._regions)))
            op_rows.append((shapes[signature], self.pack_location(op._loc)))
            for result in op._results:
                values[result] = len(values)
            for index, region in enumerate(op._regions if op not in emptied else ()):
                for block in region._listing():
                    blocks[block], start = len(blocks), len(ops)
                    ops += block._iterate()
                    arguments = [(self.number(a._type), self.pack_location(a._loc)) for a in block._arguments]
                    block_rows.append((number, index, arguments, start, len(ops)))
        for argument in [argument for block in blocks for argument in block._arguments]:
            values[argument] = len(values)
        numbers = {op: number for number, op in enumerate(ops)}
        operands = [[values[operand] for operand in op._operands] if op is not root else [] for op in ops]
        referenced: list[Value | Block] = [*values, *blocks]
        users = [[numbers[user] for user in used._uses if user in numbers and user is not root] for used in referenced]
        successors = {numbers[op]: [blocks[block] for block in op._successors] for op in ops[1:] if op._successors}
        return shape_rows, op_rows, block_rows, operands, successors, users

    def unpack(self, packed: tuple[Any, ...]) -> Operation:
        shape_rows, op_rows, block_rows, operands, successors, users = packed
        context, items = self._context, self._items
        shapes: list[tuple[type[Operation], AttributeSet, list[Any], int]] = []
        for name, attributes, types, region_count in shape_rows:
            attrs = attribute_set(context, {key: items[number] for key, number in attributes})
            shapes.append((context._operation_class(name), attrs, [items[number] for number in types], region_count))
        ops, blocks, values = list[Operation](), list[Block](), list[Value]()
        for shape, loc in op_rows:
            kind, attrs, types, region_count = shapes[shape]
            regions = new_regions(context, region_count) if region_count else ()
            op = create_op(kind, (), types, attrs, self.unpack_location(loc), (), regions)
            ops.append(op)
            values += op._results
        for owner, index, arguments, start, stop in block_rows:
            block = Block(context)
            block._link(ops[owner]._regions[index], None)
            for type, loc in arguments:
                block._append_argument(items[type], self.unpack_location(loc))
            for op in ops[start:stop]:
                edit.link(op, block, None)
            blocks.append(block)
            values += block._arguments
        for number, op in enumerate(ops):
            targets = [blocks[target] for target in successors[number]] if number in successors else ()
            add_references(op, [values[operand] for operand in operands[number]], targets)
        referenced: list[Value | Block] = [*values, *blocks]
        for used, numbers in zip(referenced, users, strict=True):
            if len(numbers) > 1:
                set_user_order(used, [ops[number] for number in numbers])
        return ops[0]
