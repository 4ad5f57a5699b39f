"""The encodings of StableHLO's types and attributes in plain bytecode, which may change with its version."""

from typing import ClassVar

import dialect_stablehlo as hlo
from dialect_stablehlo.attribute_kinds import Keyword
from dialecta.bytecode import (
    ATTRIBUTE,
    BOOL,
    DOUBLE,
    SIGNED,
    STRING,
    TYPE,
    VARINT,
    BytecodeEncoding,
    Codec,
    Record,
    list_of,
    one_of,
    optional,
    tuple_of,
)
from dialecta.ir import ArrayAttr

INTEGERS = list_of(SIGNED)
THREE_NUMBERS = tuple_of(VARINT, VARINT, VARINT)


def keyword(kind: type[Keyword], first: int = 0) -> Record:
    """Its cases, numbered from `first`."""
    return Record(kind, one_of(dict(enumerate(kind.cases, first))))


def result_accuracy(attribute: Codec) -> Record:
    """Its mode is an attribute of its own."""
    mode = attribute.mapped(lambda mode: hlo.ResultAccuracyModeAttr(mode).value, hlo.ResultAccuracyModeAttr.get)
    return Record(hlo.ResultAccuracyAttr, DOUBLE, DOUBLE, SIGNED, mode)


def as_array(attribute: Codec) -> Codec:
    """A list of attributes, stored as one."""
    return attribute.mapped(lambda array: list(ArrayAttr(array)), ArrayAttr.get)


class StableHLOEncoding(BytecodeEncoding, dialect=hlo.StableHLO):
    """A version is read, and makes no difference."""

    version_codec = THREE_NUMBERS
    types: ClassVar[dict[int, Record]] = {0: Record(hlo.TokenType), 1: Record(hlo.FutureType, list_of(TYPE))}
    attributes: ClassVar[dict[int, Record]] = {
        1: Record(hlo.ChannelHandle, SIGNED, SIGNED),
        2: keyword(hlo.ComparisonDirectionAttr),
        3: keyword(hlo.ComparisonTypeAttr),
        4: Record(hlo.ConvDimensionNumbers, *[SIGNED, SIGNED, INTEGERS] * 3),
        5: Record(hlo.DotDimensionNumbers, *[INTEGERS] * 4),
        6: keyword(hlo.FftTypeAttr),
        7: Record(hlo.GatherDimensionNumbers, *[INTEGERS] * 5, SIGNED),
        8: keyword(hlo.PrecisionAttr),
        9: keyword(hlo.RngAlgorithmAttr),
        10: keyword(hlo.RngDistributionAttr, 1),
        11: Record(hlo.ScatterDimensionNumbers, *[INTEGERS] * 5, SIGNED),
        12: keyword(hlo.TransposeAttr),
        13: Record(hlo.TypeExtensions, INTEGERS),
        14: Record(hlo.OutputOperandAlias, INTEGERS, SIGNED, INTEGERS),
        15: Record(hlo.DotAlgorithm, *[TYPE] * 3, *[SIGNED] * 3, BOOL),
        16: keyword(hlo.ResultAccuracyModeAttr),
        17: result_accuracy(ATTRIBUTE),
        18: Record(hlo.ReplicaGroupMeshAxesAttr, ATTRIBUTE, list_of(ATTRIBUTE).mapped(ArrayAttr.get, list)),
        19: Record(hlo.SubAxisInfoAttr, SIGNED, SIGNED),
        20: Record(hlo.AxisRefAttr, STRING, optional(ATTRIBUTE)),
        21: Record(hlo.MeshAxisAttr, STRING, SIGNED),
        22: Record(hlo.MeshAttr, as_array(ATTRIBUTE), optional(ATTRIBUTE)),
    }
