"""The encodings of Shardy's attributes in bytecode. Portable artifacts have them too."""

from typing import ClassVar

import dialect_sdy as sdy
from dialect_stablehlo.bytecode import INTEGERS, THREE_NUMBERS
from dialecta.bytecode import (
    ATTRIBUTE,
    BOOL,
    OPTIONAL_ATTRIBUTE,
    SIGNED,
    STRING,
    VARINT,
    BytecodeEncoding,
    Record,
    list_of,
)

_LIST = list_of(ATTRIBUTE)
_PRIORITY = VARINT.mapped(lambda bits: bits >> 1 if bits & 1 else None, lambda n: 0 if n is None else n << 1 | 1)


def _is_reduced(sharding: object) -> bool:
    return not sdy.TensorShardingAttr(sharding).unreduced_axes  # type: ignore[arg-type]


class SdyEncoding(BytecodeEncoding, dialect=sdy.Sdy):
    """Shardings with unreduced axes came later, and have codes of their own. A version makes no difference."""

    version_codec = THREE_NUMBERS
    attributes: ClassVar[dict[int, Record]] = {
        0: Record(sdy.ManualAxesAttr, _LIST),
        1: Record(sdy.MeshAxisAttr, STRING, SIGNED),
        2: Record(sdy.MeshAttr, _LIST, INTEGERS),
        3: Record(sdy.SubAxisInfoAttr, SIGNED, SIGNED),
        4: Record(sdy.AxisRefAttr, STRING, OPTIONAL_ATTRIBUTE),
        5: Record(sdy.DimensionShardingAttr, _LIST, BOOL, _PRIORITY),
        6: Record(
            sdy.TensorShardingAttr,
            *(ATTRIBUTE, _LIST, _LIST),
            parts=lambda it: [it.mesh_or_ref, it.dimension_shardings, it.replicated_axes] if _is_reduced(it) else None,
        ),
        7: Record(
            sdy.TensorShardingPerValueAttr,
            _LIST,
            parts=lambda it: [it.shardings] if all(map(_is_reduced, it.shardings)) else None,
        ),
        8: Record(sdy.DimMappingAttr, INTEGERS),
        9: Record(sdy.TensorMappingAttr, _LIST),
        10: Record(sdy.OpShardingRuleAttr, INTEGERS, _LIST, _LIST, *[INTEGERS] * 4, BOOL),
        11: Record(sdy.AxisRefListAttr, _LIST),
        12: Record(sdy.ListOfAxisRefListsAttr, _LIST),
        13: Record(sdy.AllToAllParamAttr, _LIST, SIGNED, SIGNED),
        14: Record(sdy.AllToAllParamListAttr, _LIST),
        15: Record(sdy.TensorShardingAttr, ATTRIBUTE, _LIST, _LIST, _LIST),
        16: Record(sdy.TensorShardingPerValueAttr, _LIST),
    }
