"""The encodings of the builtin types, attributes and locations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from dialecta._bytecode.encodings import (
    ATTRIBUTE,
    BOOL,
    SIGNED,
    STRING,
    TYPE,
    VARINT,
    BytecodeEncoding,
    Codec,
    Record,
    list_of,
    tuple_of,
)
from dialecta._bytecode.format import LARGE_BLOB
from dialecta._ir import attributes as attrs, elements, locations, shaped, types
from dialecta._ir.attributes import FloatAttr, IntegerAttr, StringAttr
from dialecta._ir.dense_arrays import DenseArrayAttr
from dialecta._ir.elements import DenseElementsAttr, DenseStringElementsAttr
from dialecta._ir.locations import FileLineColLoc, Location
from dialecta._ir.shaped import MemRefType, RankedTensorType, ShapedType, UnrankedMemRefType, VectorType
from dialecta._ir.storage import Scalar, pack, pack_bits, scalar_of, storage_size, unpack, unpack_bits
from dialecta._ir.types import FloatType, IntegerType, NoneType, Signedness, Type, expect
from dialecta._ir.uniqued import intern

if TYPE_CHECKING:
    from dialecta._bytecode.read_entries import BytecodeReader
    from dialecta._bytecode.write_entries import BytecodeWriter

FILE_LOCATION_CODE = 11
# MLIR 22 stores these as text, and so do we. Later versions, such as jaxlib's, have codes for them.
_LATER_FLOATS: tuple[str, ...] = (
    "tf32",
    "f8E5M2",
    "f8E4M3",
    "f8E4M3FN",
    "f8E5M2FNUZ",
    "f8E4M3FNUZ",
    "f8E4M3B11FNUZ",
    "f8E3M4",
)
_LATER_FLOATS += ("f4E2M1FN", "f6E2M3FN", "f6E3M2FN", "f8E8M0FNU")

_NAME = ATTRIBUTE.mapped(lambda name: expect(name, StringAttr).value, StringAttr.get)
_SYMBOL = ATTRIBUTE.mapped(lambda name: expect(name, attrs.FlatSymbolRefAttr).value, attrs.FlatSymbolRefAttr.get)
_LOCATION = Codec(lambda reader: reader._read_location(), lambda writer, location: writer._write_location(location))
_RESOURCE = Codec(lambda reader: reader._read_resource(), lambda writer, resource: writer._write_resource(resource))
_BLOB = Codec(lambda reader: reader.read_blob(), lambda writer, data: writer.write_blob(data))
_SHAPE, _TYPES = list_of(SIGNED), list_of(TYPE)


def number_of(type_codec: Codec) -> Codec:
    """An `IntegerAttr` or a `FloatAttr`: its type, as `type_codec` has it, and its bits."""

    def read(reader: BytecodeReader) -> attrs.Attribute:
        type = type_codec.read(reader)
        if not isinstance(type, Scalar):
            raise ValueError(f"a number cannot have the type '{type}'")
        return elements.scalar_attribute(type, reader.read_bits(type.width))

    def write(writer: BytecodeWriter, number: IntegerAttr | FloatAttr) -> None:
        type_codec.write(writer, number._type)
        writer.write_bits(number.bits if isinstance(number, FloatAttr) else number.unsigned, number._type.width)

    return Codec(read, write)


def _has_width(type: ShapedType, width: int) -> bool:
    return isinstance(type._element_type, IntegerType) and type._element_type.width == width


def elements_of(type_codec: Codec) -> Codec:
    """A `DenseElementsAttr` of numbers: its type, as `type_codec` has it, and its data. Large data is not copied."""

    def read(reader: BytecodeReader) -> DenseElementsAttr:
        type, data = expect(type_codec.read(reader), ShapedType), reader.read_blob()
        if _has_width(type, 1):
            data = unpack_bits(bytes(data), type.num_elements)
        elif _has_width(type, 0) and type.num_elements:
            data = b"\0"
        return DenseElementsAttr.from_bytes(type, data if len(data) >= LARGE_BLOB else bytes(data))

    def write(writer: BytecodeWriter, attribute: DenseElementsAttr) -> None:
        type, data = attribute._type, attribute._data
        if _has_width(type, 1):
            data = bytes([0xFF * data[0]]) if attribute.is_splat else pack_bits(data)
        type_codec.write(writer, type)
        writer.write_blob(b"" if _has_width(type, 0) else data)

    return Codec(read, write)


def whole(kind: type[Any], codec: Codec) -> Record:
    """The record for a class whose objects one codec reads and writes."""
    return Record(kind, codec, build=lambda item: item, parts=lambda item: [item])


def _read_strings(reader: BytecodeReader) -> DenseStringElementsAttr:
    type = expect(reader.read_type(), ShapedType)
    if scalar_of(type._element_type) is not None:
        raise ValueError(f"the elements of '{type}' cannot be strings")
    count = 1 if reader.read_varint() else reader._possible(type.num_elements)
    return DenseStringElementsAttr.from_strings(type, [reader.read_string() for _ in range(count)])


def _write_strings(writer: BytecodeWriter, attribute: DenseStringElementsAttr) -> None:
    writer.write_type(attribute._type)
    writer.write_varint(attribute.is_splat)
    for text in attribute._data:
        writer.write_string(text)


def _dense_array(type: Type, count: int, data: bytes) -> DenseArrayAttr:
    is_scalar = isinstance(type, IntegerType | FloatType) and (type.width == 1 or type.width % 8 == 0)
    if not (is_scalar and isinstance(type, IntegerType | FloatType) and len(data) == count * storage_size(type)):
        raise ValueError(f"{len(data)} bytes are not an array of {count} '{type}'")
    return DenseArrayAttr.from_words(type, unpack(type, data))


def _dense_array_parts(array: DenseArrayAttr) -> Sequence[Any] | None:
    type = array.element_type
    return [type, len(array), pack(type, array._words)] if type.width else None


def dictionary(entries: Sequence[tuple[str, attrs.Attribute]]) -> attrs.DictAttr:
    """From pairs of a name and an attribute. Raises `ValueError` for a name that is empty or repeated."""
    by_name = dict(entries)
    if len(by_name) != len(entries) or "" in by_name:
        raise ValueError("a dictionary has a name that is empty or repeated")
    return attrs.DictAttr.get(by_name)


def _string(text: str, type: Type | None = None) -> StringAttr:
    """Not through `get`, which would copy a long text for each entry that refers to it."""
    type = type or NoneType.get()
    return intern(StringAttr, type._context, text, type)


def _file_range(name: str, numbers: Sequence[int]) -> FileLineColLoc:
    """What is left out is zero, or the same as at the start."""
    if len(numbers) == 3:
        numbers = [*numbers[:2], numbers[0], numbers[2]]
    if len(numbers) > 4:
        raise ValueError("a location has more than four numbers")
    return FileLineColLoc.get(name, *numbers, *[0] * (2 - len(numbers)))


def _resource_elements(type: Type, resource: elements.Resource) -> attrs.Attribute:
    return intern(elements.DenseResourceElementsAttr, type._context, expect(type, ShapedType), resource)


def _sparse(type: Type, indices: attrs.Attribute, values: attrs.Attribute) -> attrs.Attribute:
    return elements.SparseElementsAttr.get(
        type, expect(indices, elements.DenseIntElementsAttr), expect(values, DenseElementsAttr)
    )


def _read_only(item: object) -> None:
    return None


class BuiltinEncoding(BytecodeEncoding):
    attributes: ClassVar[dict[int, Record]] = {
        0: Record(attrs.ArrayAttr, list_of(ATTRIBUTE)),
        1: Record(attrs.DictAttr, list_of(tuple_of(_NAME, ATTRIBUTE)), build=dictionary),
        2: Record(
            StringAttr,
            STRING,
            build=_string,
            parts=lambda text: [text.value] if isinstance(text._type, NoneType) else None,
        ),
        3: Record(StringAttr, STRING, TYPE, build=_string),
        4: Record(attrs.FlatSymbolRefAttr, _NAME, parts=lambda symbol: symbol.path),
        5: Record(
            attrs.SymbolRefAttr,
            *(_NAME, list_of(_SYMBOL)),
            build=lambda root, nested: attrs.SymbolRefAttr.get([root, *nested]),
            parts=lambda symbol: [symbol.path[0], symbol.path[1:]],
        ),
        6: Record(attrs.TypeAttr, TYPE),
        7: Record(attrs.UnitAttr),
        8: whole(IntegerAttr, number_of(TYPE)),
        9: whole(FloatAttr, number_of(TYPE)),
        10: Record(
            locations.CallSiteLoc,
            *(_LOCATION, _LOCATION),
            build=lambda callee, caller: Location.callsite(callee, [caller]),
        ),
        FILE_LOCATION_CODE: Record(
            FileLineColLoc,
            *(_NAME, VARINT, VARINT),
            build=FileLineColLoc.get,
            parts=lambda place: place._params[:3] if place._params[1:3] == place._params[3:] else None,
        ),
        12: Record(
            locations.FusedLoc,
            list_of(_LOCATION),
            build=Location.fused,
            parts=lambda fused: [fused._locations] if fused._metadata is None else None,
        ),
        13: Record(locations.FusedLoc, list_of(_LOCATION), ATTRIBUTE, build=Location.fused),
        14: Record(locations.NameLoc, _NAME, _LOCATION),
        15: Record(locations.UnknownLoc),
        16: Record(elements.DenseResourceElementsAttr, TYPE, _RESOURCE, build=_resource_elements),
        17: Record(DenseArrayAttr, TYPE, VARINT, _BLOB, build=_dense_array, parts=_dense_array_parts),
        18: whole(DenseElementsAttr, elements_of(TYPE)),
        19: whole(DenseStringElementsAttr, Codec(_read_strings, _write_strings)),
        20: Record(elements.SparseElementsAttr, TYPE, ATTRIBUTE, ATTRIBUTE, build=_sparse),
        # It is written as text, whose number lets the text of other attributes refer to the same one.
        21: Record(attrs.DistinctAttr, ATTRIBUTE, build=attrs.DistinctAttr.create, parts=_read_only),
        22: Record(
            FileLineColLoc,
            *(_NAME, list_of(VARINT)),
            build=_file_range,
            parts=lambda place: [place.filename, place._params[1:]],
        ),
    }
    types: ClassVar[dict[int, Record]] = {
        0: Record(
            IntegerType,
            VARINT,
            build=lambda packed: IntegerType.get(packed >> 2, Signedness(packed & 3)),
            parts=lambda type: [type.width << 2 | type.signedness.value],
        ),
        1: Record(types.IndexType),
        2: Record(types.FunctionType, _TYPES, _TYPES),
        3: Record(types.BF16Type),
        4: Record(types.F16Type),
        5: Record(types.F32Type),
        6: Record(types.F64Type),
        7: Record(types.F80Type),
        8: Record(types.F128Type),
        9: Record(types.ComplexType, TYPE),
        10: Record(
            MemRefType,
            *(_SHAPE, TYPE, ATTRIBUTE),
            parts=lambda type: [*type._params[:2], type.layout] if type._memory_space is None else None,
        ),
        11: Record(
            MemRefType,
            *(ATTRIBUTE, _SHAPE, TYPE, ATTRIBUTE),
            build=lambda space, shape, element, layout: MemRefType.get(shape, element, layout, space),
            parts=lambda type: [type._memory_space, *type._params[:2], type.layout],
        ),
        12: Record(NoneType),
        13: Record(
            RankedTensorType, _SHAPE, TYPE, parts=lambda type: type._params[:2] if type._encoding is None else None
        ),
        14: Record(
            RankedTensorType,
            *(ATTRIBUTE, _SHAPE, TYPE),
            build=lambda encoding, shape, element: RankedTensorType.get(shape, element, encoding),
            parts=lambda type: [type._encoding, *type._params[:2]],
        ),
        15: Record(types.TupleType, _TYPES, build=types.TupleType.get_tuple),
        16: Record(
            UnrankedMemRefType, TYPE, parts=lambda type: [type._element_type] if type._memory_space is None else None
        ),
        17: Record(
            UnrankedMemRefType,
            *(ATTRIBUTE, TYPE),
            build=lambda space, element: UnrankedMemRefType.get(element, space),
            parts=lambda type: [type._memory_space, type._element_type],
        ),
        18: Record(shaped.UnrankedTensorType, TYPE, parts=lambda type: [type._element_type]),
        19: Record(VectorType, _SHAPE, TYPE, parts=lambda type: None if type.scalable else type._params[:2]),
        20: Record(
            VectorType,
            *(list_of(BOOL), _SHAPE, TYPE),
            build=lambda scalable, shape, element: VectorType.get(shape, element, scalable=scalable),
            parts=lambda type: [type._scalable, *type._params[:2]],
        ),
        **{code: Record(types.FLOAT_TYPES[name], parts=_read_only) for code, name in enumerate(_LATER_FLOATS, 21)},
    }
