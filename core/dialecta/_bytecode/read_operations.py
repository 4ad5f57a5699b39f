"""The section of a file that holds its ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._bytecode import format
from dialecta._bytecode.format import VARINT_SIZES, Cursor, Section
from dialecta._bytecode.properties import Layout, layout_of
from dialecta._bytecode.read_entries import Tables
from dialecta._ir.attributes import Attribute, DictAttr
from dialecta._ir.block import Block
from dialecta._ir.creation import add_regions, insert_like
from dialecta._ir.locations import RawLocation, UnknownLoc
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region, new_regions
from dialecta._ir.signature import PROPERTIES, AttributeSet, Signature, attribute_set, signature_for
from dialecta._ir.types import NoneType, Type
from dialecta._ir.uses import operand_numbers, replace_uses, set_user_order
from dialecta._ir.values import Value, placeholder
from dialecta._support.limits import Nesting

_HAS_MORE = format.HAS_SUCCESSORS | format.HAS_USE_ORDERS | format.HAS_REGIONS
_SPARE_ATTRIBUTES = 1 << 20
_OLD_NAMES = {"operand_segment_sizes": "operandSegmentSizes", "result_segment_sizes": "resultSegmentSizes"}


class _Shape:
    """What lies between an op's location and its operands."""

    __slots__ = ("attrs", "kind", "operand_range", "result_types", "signatures")

    def __init__(self, kind: type[Operation], attrs: AttributeSet, types: list[Type], operand_count: int) -> None:
        self.kind, self.attrs, self.result_types, self.operand_range = kind, attrs, types, range(operand_count)
        self.signatures: dict[tuple[Type, ...], Signature] = {}  # by the types of the operands

    def signature(self, operand_types: Sequence[Type], region_count: int = 0, successor_count: int = 0) -> Signature:
        counts = (region_count, successor_count, len(self.result_types))
        return signature_for([self.kind, self.attrs, *counts, *self.result_types, *operand_types])


class _Head:
    """What lies before an op's location: its name, and the mask that says which parts it has."""

    __slots__ = ("has_more", "mask", "name", "shape_size", "shapes")

    def __init__(self, name: int, mask: int) -> None:
        self.name, self.mask, self.has_more = name, mask, bool(mask & _HAS_MORE)
        self.shapes: dict[bytes, _Shape] = {}  # by their bytes
        self.shape_size = 0  # that of the latest, as a guess at the next


class OperationReader:
    """Ops are made in the order of the file, so that their uses have the order which the format takes for granted."""

    def __init__(
        self, tables: Tables, names: Sequence[tuple[str, str, bool]], properties: Sequence[Cursor], section: Cursor
    ) -> None:
        """`names` has the dialect and the full name of each kind of op, and whether its writer had declared it."""
        self._tables, self._context, self._names, self._properties = tables, tables.context, names, properties
        self._bytes = bytes(section.read_bytes(section.remaining))
        self._cursor = Cursor(self._bytes, 0, len(self._bytes))
        self._room = len(self._bytes)  # for the regions, blocks and values that are announced ahead
        self._attribute_room = _SPARE_ATTRIBUTES + len(tables.data)  # ops share a dictionary, but each set copies it
        self._location_count = len(tables.attributes.decoded)
        self._first_location = self._context._add_stored_locations(tables, self._location_count)
        self._heads: dict[bytes, _Head] = {}
        self._layouts: dict[int, Layout | None] = {}
        self._attribute_sets: dict[tuple[int, int | None, int | None], tuple[type[Operation], AttributeSet]] = {}
        self._use_orders: list[tuple[Value, Sequence[int], int]] = []
        self._nesting, self._entry_nesting = Nesting(), Nesting()

    def read(self) -> Block:
        block, values = Block(self._context), list[Any]()
        with self._nesting, self._entry_nesting:
            count, has_arguments = self._cursor._read_flagged()
            if has_arguments:
                raise ValueError("the top level has arguments")
            for _ in range(count):
                self._read_operations(block, 1, (), values, len(values), is_top=True)
        self._cursor._expect_end("the ops")
        for value, positions, are_pairs in self._use_orders:
            _order_uses(value, positions, are_pairs)
        return block

    def _announced(self, count: int) -> int:
        self._room -= count
        if self._room < 0:
            raise ValueError(f"a count of {count} exceeds what the file can hold")
        return count

    def _type(self, number: int) -> Type:
        tables = self._tables
        known = tables.types.decoded[number] or tables.entry(tables.types, number, self._entry_nesting)
        return known.item  # type: ignore[no-any-return]

    def _read_region(self, region: Region, values: list[Any]) -> None:
        """`values` has those in scope by number: None or a placeholder for one that is still to come."""
        cursor = self._cursor
        blocks = [Block(self._context) for _ in range(self._announced(cursor.read_varint()))]
        if not blocks:
            return
        first = defined = len(values)
        values += [None] * self._announced(cursor.read_varint())
        for block in blocks:
            block._link(region, None)
            count, has_arguments = cursor._read_flagged()
            if has_arguments:
                defined = _define(self._read_arguments(block), values, defined)
            defined = self._read_operations(block, count, blocks, values, defined)
        if defined != len(values):
            raise ValueError("a region defines fewer values than it announces")
        del values[first:]

    def _read_arguments(self, block: Block) -> Sequence[Value]:
        cursor, version = self._cursor, self._tables.version
        for _ in range(cursor.read_count()):
            number, has_location = cursor.read_varint(), 1
            if version >= format.OPTIONAL_LOCATIONS:
                number, has_location = number >> 1, number & 1
            location = self._location(cursor.read_varint()) if has_location else UnknownLoc.get(self._context)
            block._append_argument(self._type(number), location)
        if version >= format.USE_ORDERS and cursor.read_bool():
            self._read_use_orders(block._arguments)
        return block._arguments

    def _location(self, number: int) -> RawLocation:
        if number >= self._location_count:
            raise IndexError
        return self._first_location - number

    def _read_operations(
        self, block: Block, count: int, blocks: Sequence[Block], values: list[Any], defined: int, is_top: bool = False
    ) -> int:
        """Returns the number of the next value.

        Tuned: an op's bytes are looked up and not decoded, but for its location and operands. No shape's bytes are
        the start of another's, so a guess at their length that finds one is right.
        """
        data, cursor, heads = self._bytes, self._cursor, self._heads
        first_location, location_count = self._first_location, self._location_count
        position = cursor._position
        for _ in range(count):
            start = position + VARINT_SIZES[data[position]] + 1
            head = heads.get(data[position:start]) or self._new_head(position)
            number = data[start]
            if number & 1:
                number, position = number >> 1, start + 1
            elif number & 2:
                number, position = (number | data[start + 1] << 8) >> 2, start + 2
            else:
                position = start + VARINT_SIZES[number]
                number = int.from_bytes(data[start:position], "little") >> (position - start if number else 8)
            if number >= location_count:
                raise IndexError
            location, end = first_location - number, position + head.shape_size
            shape = head.shapes.get(data[position:end])
            if shape is None:
                shape = self._read_shape(head, position)
                end = cursor._position
            position, operands, types = end, [], []
            for _ in shape.operand_range:
                number = data[position]
                if number & 1:
                    number >>= 1
                    position += 1
                elif number & 2:
                    number = (number | data[position + 1] << 8) >> 2
                    position += 2
                else:
                    cursor._position = position
                    number, position = cursor.read_varint(), cursor._position
                operand = values[number]
                if operand is None:
                    operand = values[number] = placeholder(NoneType.get(self._context))
                operands.append(operand)
                types.append(operand._type)
            if is_top:  # no count of values comes before the top level
                values += [None] * len(shape.result_types)
            if head.has_more:
                cursor._position = position
                defined = self._finish(head.mask, shape, operands, location, block, blocks, values, defined)
                position = cursor._position
                continue
            key = tuple(types)
            signature = shape.signatures.get(key) or shape.signatures.setdefault(key, shape.signature(key))
            for result in insert_like(signature, operands, location, block)._results:
                if values[defined] is not None:
                    _replace_placeholder(values[defined], result)
                values[defined] = result
                defined += 1
        if position > len(data):
            raise format.cut_short()
        cursor._position = position
        return defined

    def _finish(
        self,
        mask: int,
        shape: _Shape,
        operands: list[Value],
        location: RawLocation,
        block: Block,
        blocks: Sequence[Block],
        values: list[Any],
        defined: int,
    ) -> int:
        """Makes an op that has successors, orders of uses or regions."""
        cursor, successors, region_count, is_isolated = self._cursor, list[Block](), 0, 0
        if mask & format.HAS_SUCCESSORS:
            successors = [blocks[cursor.read_varint()] for _ in range(cursor.read_count())]
        orders = self._read_orders(len(shape.result_types)) if mask & format.HAS_USE_ORDERS else ()
        if mask & format.HAS_REGIONS:
            region_count, is_isolated = cursor._read_flagged()
        regions = new_regions(self._context, self._announced(region_count)) if region_count else ()
        signature = shape.signature([operand._type for operand in operands], region_count, len(successors))
        op = insert_like(signature, operands, location, block, None, successors)
        add_regions(op, regions)
        for index, positions, are_pairs in orders:
            self._use_orders.append((op._results[index], positions, are_pairs))
        defined = _define(op._results, values, defined)
        if regions:
            end = None
            if is_isolated and self._tables.version >= format.REGION_SECTIONS:
                end = cursor._expect_section(Section.IR) + cursor._position
            self._nesting.enter()
            for region in regions:
                self._read_region(region, [] if is_isolated else values)
            self._nesting.leave()
            if end not in (None, cursor._position):
                raise ValueError(f"the regions of '{op.OPERATION_NAME}' do not have the size that they announce")
        return defined

    def _read_orders(self, value_count: int) -> list[tuple[int, Sequence[int], int]]:
        cursor, orders, is_one = self._cursor, [], value_count <= 1
        for _ in range(1 if is_one else cursor.read_count()):
            index = 0 if is_one else cursor.read_varint()
            count, are_pairs = cursor._read_flagged()
            orders.append((index, cursor._read_varints(count), are_pairs))
        if len({index for index, _, _ in orders}) != len(orders):
            raise ValueError("a value has two orders of its uses")
        return orders

    def _read_use_orders(self, values: Sequence[Value]) -> None:
        for index, positions, are_pairs in self._read_orders(len(values)):
            self._use_orders.append((values[index], positions, are_pairs))

    def _new_head(self, start: int) -> _Head:
        cursor = self._cursor
        cursor._position = start
        head = _Head(cursor.read_varint(), cursor.read_bytes(1)[0])
        self._heads[self._bytes[start : cursor._position]] = head
        return head

    def _read_shape(self, head: _Head, start: int) -> _Shape:
        cursor, mask = self._cursor, head.mask
        cursor._position = start
        dictionary = cursor.read_varint() if mask & format.HAS_ATTRIBUTES else None
        properties = cursor.read_varint() if mask & format.HAS_PROPERTIES else None
        types = [cursor.read_varint() for _ in range(cursor.read_count())] if mask & format.HAS_RESULTS else ()
        operand_count = cursor.read_count() if mask & format.HAS_OPERANDS else 0
        encoded, head.shape_size = self._bytes[start : cursor._position], cursor._position - start
        shape = head.shapes.get(encoded)
        if shape is None:
            key = (head.name, dictionary, properties)
            if key not in self._attribute_sets:
                self._attribute_sets[key] = self._class_and_attributes(*key)
            kind, attrs = self._attribute_sets[key]
            shape = head.shapes[encoded] = _Shape(kind, attrs, [self._type(type) for type in types], operand_count)
        return shape

    def _class_and_attributes(
        self, number: int, dictionary: int | None, properties: int | None
    ) -> tuple[type[Operation], AttributeSet]:
        tables, context = self._tables, self._context
        namespace, name, _ = self._names[number]
        encoding, attributes = tables.encoding(namespace), dict[str, Attribute]()
        if dictionary is not None:
            entries = tables.entry(tables.attributes, dictionary, self._entry_nesting).item
            if not isinstance(entries, DictAttr):
                raise ValueError(f"the attributes of '{name}' are not a dictionary")
            self._attribute_room -= len(entries)
            if self._attribute_room < 0:
                raise ValueError("its ops have more attributes than a file of this size may")
            attributes.update(entries._entries)
        if properties is not None:
            self._read_properties(number, self._properties[properties], attributes)
        kind = context._operation_class(encoding.upgrade_operation(name, attributes))
        if kind._spec is not None:
            for old, new in _OLD_NAMES.items() if dictionary is not None else ():
                if old in attributes and new in kind._inherent:
                    attributes.setdefault(new, attributes.pop(old))
            kind._spec.add_defaults(attributes, context)
        return kind, attribute_set(context, {key: value._raw for key, value in attributes.items()})

    def _read_properties(self, number: int, stored: Cursor, attributes: dict[str, Attribute]) -> None:
        namespace, name, was_declared = self._names[number]
        kind, reader = self._context._operation_class(name), self._tables.reader(stored, self._entry_nesting)
        if not was_declared:
            if kind._spec is None:
                attributes[PROPERTIES] = reader.read_attribute()
            else:
                kind._spec.merge_properties(attributes, reader.read_attribute())
            return
        if number not in self._layouts:
            self._layouts[number] = layout_of(kind, self._tables.encoding(namespace), self._tables.version)
        layout = self._layouts[number]
        if layout is None:
            raise ValueError(f"no installed plugin declares '{name}', so its properties cannot be decoded")
        for key, codec in layout:
            value = codec.read(reader)
            if value is not None:
                attributes[key] = value
        if reader.remaining:
            raise ValueError(f"'{name}' has more properties than its declaration")


def _define(new: Sequence[Value], values: list[Any], defined: int) -> int:
    for value in new:
        if values[defined] is not None:
            _replace_placeholder(values[defined], value)
        values[defined] = value
        defined += 1
    return defined


def _replace_placeholder(awaited: Value, value: Value) -> None:
    users = list(awaited._uses)
    replace_uses(awaited, value)
    set_user_order(value, users)


def _order_uses(value: Value, stored: Sequence[int], are_pairs: int) -> None:
    """For each use, from the last in the file to the first, `stored` has its place in the list, newest first.

    As pairs, it has a place and a use for only those whose place is not their own number.
    """
    users = [op for op in reversed(value._uses) for _ in operand_numbers(value, op)]
    places = list(range(len(users))) if are_pairs else stored
    if are_pairs and isinstance(places, list):
        for index in range(0, len(stored), 2):
            places[stored[index + 1]] = stored[index]
    if sorted(places) != list(range(len(users))):
        raise ValueError("an order of uses does not fit the uses of its value")
    by_place = dict(zip(places, users, strict=True))
    set_user_order(value, [by_place[place] for place in reversed(range(len(users)))])
