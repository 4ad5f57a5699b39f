"""The stored form of an op's own attributes, which follows from its declaration."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dialecta._bytecode.encodings import ATTRIBUTE, BOOL, OPTIONAL_ATTRIBUTE, STRING, VARINT, BytecodeEncoding, Codec
from dialecta._bytecode.format import NATIVE_SIZES
from dialecta._declare.fields import Field
from dialecta._ir.attributes import BoolAttr, IntegerAttr, StringAttr
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.operation import Operation
from dialecta._support.integers import to_signed, to_unsigned

if TYPE_CHECKING:
    from dialecta._bytecode.read_entries import BytecodeReader
    from dialecta._bytecode.write_entries import BytecodeWriter

Layout = Sequence[tuple[str, Codec]]
"""The attributes that are stored as properties, in order. Each codec takes and gives an attribute, or None."""


def _segment_sizes(count: int) -> Codec:
    """All the sizes, or only those that are not zero, each with its position in its low bits."""

    def read(reader: BytecodeReader) -> DenseI32ArrayAttr:
        stored, is_sparse = reader._read_flagged()
        shift = reader.read_varint() if stored and is_sparse else 0
        if stored > count or shift > 8:
            raise ValueError("the sizes of its groups are damaged")
        sizes = [0] * count
        for position, number in enumerate(reader._read_varints(stored)):
            sizes[number % (1 << shift) if is_sparse else position] = to_signed(number >> shift, 32)
        return DenseI32ArrayAttr.get(sizes)

    def write(writer: BytecodeWriter, sizes: DenseI32ArrayAttr) -> None:
        if not isinstance(sizes, DenseI32ArrayAttr) or len(sizes) != count:
            raise ValueError(f"expected the sizes of {count} groups, but got {sizes}")
        writer.write_varint(count << 1)
        for size in sizes:
            writer.write_varint(to_unsigned(size, 64))

    return Codec(read, write)


def _native(field: Field) -> Codec:
    """The plain value, where other fields have the number of an attribute."""
    if field.is_enum or field.kind is IntegerAttr:
        plain = VARINT.mapped(lambda bits: to_signed(bits, 64), lambda number: to_unsigned(number.value, 64))
    elif field.kind is StringAttr:
        plain = STRING.mapped(str, lambda text: text.value)
    else:
        plain = BOOL.mapped(bool, lambda flag: flag.value if isinstance(flag, BoolAttr) else flag is not None)
    return Codec(
        lambda reader: field.to_attribute(plain.read(reader), reader.context),
        lambda writer, value: plain.write(writer, field.default(writer.context) if value is None else value),
    )


def layout_of(kind: type[Operation], encoding: BytecodeEncoding, version: int) -> Layout | None:
    """None for an op of which nothing is known."""
    names, spec = encoding.stored_properties(kind.OPERATION_NAME), kind._spec
    if names is not None:
        return [(name, ATTRIBUTE) for name in names]
    if spec is None:
        return None
    if not spec.owner.takes_properties:
        return []
    by_name = dict.fromkeys(spec.size_attributes, ATTRIBUTE)
    by_name |= {field.name: OPTIONAL_ATTRIBUTE if field.may_be_absent else ATTRIBUTE for field in spec.attributes}
    native = {field.name: _native(field) for field in spec.attributes if field.options.native}
    for group in (spec.operands, spec.results):
        if group.sizes_name is not None and version >= NATIVE_SIZES:
            native[group.sizes_name] = _segment_sizes(len(group.fields))
    return [*[(name, by_name[name]) for name in sorted(by_name.keys() - native.keys())], *native.items()]
