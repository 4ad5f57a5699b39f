"""The section of a file that holds its ops, and the tables of their names and properties."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._bytecode import format
from dialecta._bytecode.encodings import ATTRIBUTE
from dialecta._bytecode.format import Section, Varints, varint
from dialecta._bytecode.properties import Layout, layout_of
from dialecta._bytecode.write_entries import BytecodeWriter, Tables
from dialecta._ir.attributes import DictAttr
from dialecta._ir.block import Block
from dialecta._ir.locations import RawLocation, UnknownLoc, materialize
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.signature import PROPERTIES, AttributeSet, Signature, signature_of
from dialecta._ir.uses import operand_numbers
from dialecta._ir.values import Value
from dialecta._ir.walk import pre_order
from dialecta._support.limits import Nesting


class OperationWriter:
    def __init__(self, tables: Tables, root: Operation) -> None:
        self._tables, self._root, self._nesting = tables, root, Nesting()
        self.names: list[tuple[int, str, bool]] = []
        """The dialect and the name of each kind of op, and whether it is declared."""
        self.properties: dict[bytes, int] = {}
        self._kinds: dict[type[Operation], tuple[bytes, Layout | None]] = {}
        self._attribute_sets: dict[tuple[type[Operation], AttributeSet], tuple[int, bytes]] = {}
        self._shapes: dict[Signature, tuple[bytes, bytes, bool]] = {}
        ops = list(pre_order(root))
        self._positions = dict(zip(ops, range(len(ops)), strict=True))
        self._varints = tables.varints = Varints(len(ops))
        self._keeps_orders = tables.version >= format.USE_ORDERS
        raw = [op._loc for op in ops]
        for op in ops:
            for region in op._regions:
                raw += [argument._loc for block in region._listing() for argument in block._arguments]
        self._locations = tables.add_places(raw)

    def write(self) -> bytearray:
        out = bytearray(varint(1 << 1))
        numbers: dict[Value, bytes] = {result: varint(result._index) for result in self._root._results}
        with self._nesting:
            self._write_operations(out, [self._root], numbers, {})
        return out

    def _location(self, raw: RawLocation) -> bytes:
        return self._varints[self._tables.attribute(materialize(raw, self._tables.context))]

    def _write_region(self, out: bytearray, region: Region, numbers: dict[Value, bytes]) -> None:
        """`numbers` has the encoded number of each value in scope."""
        blocks, varints = region._listing(), self._varints
        out += varints[len(blocks)]
        if not blocks:
            return
        first = count = len(numbers)
        contents = []
        for block in blocks:
            for argument in block._arguments:
                numbers[argument] = varints[count]
                count += 1
            op, ops = block._first, []
            while op is not None:
                ops.append(op)
                for result in op._results:
                    numbers[result] = varints[count]
                    count += 1
                op = op._next
            contents.append(ops)
        out += varints[count - first]
        block_numbers = {block: varints[number] for number, block in enumerate(blocks)}
        for block, ops in zip(blocks, contents, strict=True):
            out += varints[len(ops) << 1 | bool(block._arguments)]
            if block._arguments:
                self._write_arguments(out, block)
            self._write_operations(out, ops, numbers, block_numbers)
        for _ in range(count - first):
            numbers.popitem()

    def _write_arguments(self, out: bytearray, block: Block) -> None:
        tables, varints = self._tables, self._varints
        out += varints[len(block._arguments)]
        for argument in block._arguments:
            type, raw = tables.type(argument._type), argument._loc
            if tables.version < format.OPTIONAL_LOCATIONS:
                out += varints[type]
            elif isinstance(raw, UnknownLoc):
                out += varints[type << 1]
                continue
            else:
                out += varints[type << 1 | 1]
            out += (not isinstance(raw, tuple) and self._locations.get(raw)) or self._location(raw)
        if self._keeps_orders:
            orders = self._use_orders(block._arguments)
            out.append(format.HAS_USE_ORDERS if orders else 0)
            out += orders

    def _write_operations(
        self, out: bytearray, ops: Sequence[Operation], numbers: dict[Value, bytes], blocks: dict[Block, bytes]
    ) -> None:
        """Tuned: all but an op's location and operands is encoded once for its signature."""
        shapes, locations, keeps_orders = self._shapes, self._locations, self._keeps_orders
        for op in ops:
            head, shape, has_more = shapes.get(op._signature) or self._shape(op)  # type: ignore[arg-type]
            orders = b""
            for result in op._results:
                if len(result._uses) > 1 and keeps_orders:
                    orders = self._use_orders(op._results)
                    break
            out += head
            if orders:
                out[-1] |= format.HAS_USE_ORDERS
            raw = op._loc
            out += (type(raw) is not tuple and locations.get(raw)) or self._location(raw)
            out += shape
            try:
                for operand in op._operands:
                    out += numbers[operand]
                if op._successors:
                    out += self._varints[len(op._successors)] + b"".join([blocks[block] for block in op._successors])
            except KeyError:
                raise ValueError(f"'{op.OPERATION_NAME}' uses a value or a block that is out of its scope") from None
            if orders:
                out += orders
            if has_more:
                self._write_regions(out, op, numbers)

    def _write_regions(self, out: bytearray, op: Operation, numbers: dict[Value, bytes]) -> None:
        out += self._varints[len(op._regions) << 1 | op._is_isolated]
        inner = bytearray() if op._is_isolated and self._tables.version >= format.REGION_SECTIONS else out
        self._nesting.enter()
        for region in op._regions:
            self._write_region(inner, region, {} if op._is_isolated else numbers)
        self._nesting.leave()
        if inner is not out:
            for piece in format.section(Section.IR, [inner]):
                out += piece

    def _use_orders(self, values: Sequence[Value]) -> bytes:
        """Nothing where each value's uses are in the order of the file."""
        positions, varints, orders = self._positions, self._varints, []
        for value in values:
            if len(value._uses) < 2:
                continue
            ranks = [positions[op] for op in value._uses if op in positions]
            if ranks == sorted(ranks):
                continue
            uses = [(positions[op], n) for op in value._uses if op in positions for n in operand_numbers(value, op)]
            uses.reverse()
            places = sorted(range(len(uses)), key=uses.__getitem__, reverse=True)
            index = varints[value._index] if len(values) > 1 else b""
            orders.append(b"".join([index, varints[len(places) << 1], *map(varints.__getitem__, places)]))
        if not orders or len(values) == 1:
            return b"".join(orders)
        return varints[len(orders)] + b"".join(orders)

    def _shape(self, op: Operation) -> tuple[bytes, bytes, bool]:
        """What comes before an op's location, what lies between that and its operands, and whether it has regions."""
        signature, varints = signature_of(op), self._varints
        if signature in self._shapes:
            return self._shapes[signature]
        key = (type(op), op._attrs)
        if key not in self._attribute_sets:
            self._attribute_sets[key] = self._encode_attributes(*key)
        mask, shape = self._attribute_sets[key]
        if op._results:
            mask |= format.HAS_RESULTS
            shape += varints[len(op._results)]
            shape += b"".join([varints[self._tables.type(type)] for type in signature.result_types])
        if op._operands:
            mask |= format.HAS_OPERANDS
            shape += varints[len(op._operands)]
        mask |= format.HAS_SUCCESSORS * bool(op._successors) | format.HAS_REGIONS * bool(op._regions)
        made = self._shapes[signature] = (self._kinds[type(op)][0] + bytes([mask]), shape, bool(op._regions))
        return made

    def _kind(self, kind: type[Operation]) -> tuple[bytes, Layout | None]:
        if kind not in self._kinds:
            namespace, _, own_name = kind.OPERATION_NAME.partition(".")
            dialect, encoding = self._tables.dialect(namespace if own_name else kind.OPERATION_NAME)
            layout = layout_of(kind, encoding, self._tables.version)
            self._kinds[kind] = (varint(len(self.names)), layout)
            self.names.append((dialect, own_name, layout is not None))
        return self._kinds[kind]

    def _encode_attributes(self, kind: type[Operation], attrs: AttributeSet) -> tuple[int, bytes]:
        """The bits of the mask for the dictionary and the properties, and their numbers."""
        tables, layout, name = self._tables, self._kind(kind)[1], kind.OPERATION_NAME
        others: dict[str, Any] = dict(attrs)
        if PROPERTIES in attrs:
            layout = [(PROPERTIES, ATTRIBUTE)]
            if tables.version < format.PROPERTIES_SECTION:
                raise ValueError(f"the properties of the unregistered op '{name}' need version 5 or later")
        mask, encoded = 0, b""
        if layout and tables.version >= format.PROPERTIES_SECTION:
            writer = BytecodeWriter(tables, tables.dialects["builtin"][1])
            for key, codec in layout:
                if codec is ATTRIBUTE and key not in others:
                    raise ValueError(f"'{name}' op requires attribute '{key}'")
                codec.write(writer, others.pop(key, None))
            number = self.properties.setdefault(bytes(writer._out), len(self.properties))
            mask, encoded = format.HAS_PROPERTIES, self._varints[number]
        elif kind._spec is not None:
            for field in kind._spec.attributes:  # other readers would take these for foreign attributes
                if field.options.native and others.get(field.name) is field.default(tables.context):
                    others.pop(field.name, None)
        if others:
            mask |= format.HAS_ATTRIBUTES
            encoded = self._varints[tables.attribute(DictAttr.get(others, tables.context))] + encoded
        return mask, encoded
