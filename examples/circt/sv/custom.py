"""As much of CIRCT's `sv` as its wires need. It goes in the plugin that SV.td is imported as, beside hw's."""

from typing import Any

from dialecta import ir

from . import pieces


def get_in_out_element_type(type: ir.Type) -> Any:
    return pieces.definition("!hw.inout", type.context)(type).elementType


def in_out_type_get_get_context(type: ir.Type) -> Any:
    return pieces.definition("!hw.inout", type.context).get(type)


def in_out_type_get_get_any_hw_array_element_type_get_in_out_element_type(type: ir.Type) -> Any:
    array = get_in_out_element_type(type)
    if (alias := pieces.definition("!hw.typealias", type.context)).isinstance(array):
        array = alias(array).innerType
    packed, unpacked = (pieces.definition(name, type.context) for name in ("!hw.array", "!hw.uarray"))
    return in_out_type_get_get_context((packed if packed.isinstance(array) else unpacked)(array).elementType)


ImplicitInitType = pieces.derived(lambda type, init: None if init is None else get_in_out_element_type(type))
