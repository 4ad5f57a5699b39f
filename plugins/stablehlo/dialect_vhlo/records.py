"""VHLO's types and attributes, each of which is read as the one of StableHLO, or the builtin one, that it mirrors."""

from collections.abc import Callable
from typing import Any

import dialect_stablehlo as hlo
from dialect_quant.bytecode import uniform_records
from dialect_stablehlo.bytecode import INTEGERS, as_array, keyword, result_accuracy
from dialecta import ir
from dialecta.bytecode import (
    SIGNED,
    STRING,
    VARINT,
    Codec,
    Record,
    dictionary,
    elements_of,
    list_of,
    number_of,
    optional,
    tuple_of,
    whole,
)

# What is inside a type or an attribute of VHLO is one of VHLO too.
_TYPE = Codec(lambda reader: reader.read_type(), lambda writer, type: writer.write_type(_stored(writer, type)))
_ATTRIBUTE = Codec(
    lambda reader: reader.read_attribute(), lambda writer, value: writer.write_attribute(_stored(writer, value))
)
_MAYBE = Codec(
    lambda reader: reader.read_optional_attribute(),
    lambda writer, value: writer.write_optional_attribute(None if value is None else _stored(writer, value)),
)
_NAME = _ATTRIBUTE.mapped(lambda name: ir.StringAttr(name).value, ir.StringAttr.get)
_MESH = _ATTRIBUTE.mapped(
    lambda mesh: ir.FlatSymbolRefAttr.get(mesh.value) if isinstance(mesh, ir.StringAttr) else mesh, lambda mesh: mesh
)
API_VERSION_CODE = 5

# fmt: off
_SCALARS = {
    0: "i1", 2: "bf16", 3: "f16", 4: "f32", 5: "f64", 6: "f8E4M3FN", 7: "f8E5M2", 9: "index",
    10: "i4", 11: "i8", 12: "i16", 13: "i32", 14: "i64", 15: "ui4", 16: "ui8", 17: "ui16", 18: "ui32", 19: "ui64",
    27: "f8E4M3FNUZ", 28: "f8E5M2FNUZ", 29: "f8E4M3B11FNUZ", 31: "i2", 32: "ui2", 33: "none", 34: "tf32",
    35: "f8E4M3", 36: "f8E3M4", 37: "f4E2M1FN", 38: "f6E2M3FN", 39: "f6E3M2FN", 40: "f8E8M0FNU",
}
# fmt: on


def _stored(writer: Any, item: Any) -> Any:
    return writer.encoding.stored(item)


def _scalar(spelling: str) -> Record:
    return Record(ir.Type, build=lambda: ir.Type.parse(spelling), parts=lambda it: [] if str(it) == spelling else None)


def _shaped(fits: Callable[[Any], bool]) -> Callable[[Any], list[Any] | None]:
    return lambda type: [type.shape, type.element_type] if fits(type) else None


TYPES = {
    **{code: _scalar(spelling) for code, spelling in _SCALARS.items()},
    **dict(zip((24, 30), uniform_records(_TYPE), strict=True)),
    1: Record(ir.ComplexType, _TYPE),
    8: Record(ir.FunctionType, list_of(_TYPE), list_of(_TYPE)),
    20: Record(ir.RankedTensorType, INTEGERS, _TYPE, parts=_shaped(lambda type: type.encoding is None)),
    21: Record(
        ir.RankedTensorType,
        *(_ATTRIBUTE, INTEGERS, _TYPE),
        build=lambda encoding, shape, element: ir.RankedTensorType.get(shape, element, encoding),
        parts=lambda type: [type.encoding, type.shape, type.element_type],
    ),
    22: Record(hlo.TokenType),
    23: Record(ir.TupleType, list_of(_TYPE), build=ir.TupleType.get_tuple),
    25: Record(ir.UnrankedTensorType, _TYPE, parts=lambda type: [type.element_type]),
    # The dialect of `!shape.witness` is not ours, so only a context that allows unregistered ones reads it.
    26: _scalar("!shape.witness"),
    41: Record(
        ir.MemRefType,
        *(INTEGERS, _TYPE),
        parts=_shaped(lambda type: type.has_identity_layout and type.memory_space is None),
    ),
    42: Record(hlo.FutureType, list_of(_TYPE)),
}
ATTRIBUTES = {
    1: Record(ir.ArrayAttr, list_of(_ATTRIBUTE)),
    2: Record(ir.BoolAttr, VARINT, parts=lambda flag: [int(flag.value)]),
    3: keyword(hlo.ComparisonDirectionAttr),
    4: keyword(hlo.ComparisonTypeAttr),
    API_VERSION_CODE: Record(
        ir.IntegerAttr,
        VARINT,
        build=lambda number: ir.IntegerAttr.get(ir.IntegerType.get_signless(32), number),
        parts=lambda number: None,
    ),
    6: Record(ir.DictAttr, list_of(tuple_of(_NAME, _ATTRIBUTE)), build=dictionary),
    7: keyword(hlo.FftTypeAttr),
    8: whole(ir.FloatAttr, number_of(_TYPE)),
    9: whole(ir.IntegerAttr, number_of(_TYPE)),
    10: Record(hlo.OutputOperandAlias, INTEGERS, SIGNED, INTEGERS),
    11: keyword(hlo.PrecisionAttr),
    12: keyword(hlo.RngAlgorithmAttr),
    13: keyword(hlo.RngDistributionAttr, 1),
    14: Record(ir.StringAttr, STRING, parts=lambda text: [text.value] if isinstance(text.type, ir.NoneType) else None),
    15: whole(ir.DenseElementsAttr, elements_of(_TYPE)),
    16: keyword(hlo.TransposeAttr),
    17: Record(ir.TypeAttr, _TYPE),
    18: Record(hlo.TypeExtensions, INTEGERS),
    19: keyword(hlo.ResultAccuracyModeAttr),
    20: result_accuracy(_ATTRIBUTE),
    21: Record(hlo.SubAxisInfoAttr, SIGNED, SIGNED),
    22: Record(hlo.AxisRefAttr, _NAME, optional(_ATTRIBUTE, VARINT)),
    23: Record(hlo.ReplicaGroupMeshAxesAttr, _MESH, _ATTRIBUTE),
    24: Record(hlo.MeshAxisAttr, _NAME, SIGNED),
    25: Record(hlo.MeshAttr, as_array(_ATTRIBUTE), _MAYBE),
}

_MESHES = (hlo.SubAxisInfoAttr, hlo.AxisRefAttr, hlo.ReplicaGroupMeshAxesAttr, hlo.MeshAxisAttr, hlo.MeshAttr)
LATE_KINDS: dict[Any, tuple[int, int]] = {hlo.FutureType: (1, 15), **dict.fromkeys(_MESHES, (1, 16))}
"""What came after the oldest version that can be written."""
