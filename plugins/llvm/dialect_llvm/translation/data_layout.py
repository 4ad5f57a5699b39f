"""LLVM's data layout string, from a `#dlti.dl_spec`."""

from dialect_dlti import DataLayoutSpecAttr, FunctionPointerAlignmentAttr
from dialect_llvm.types import PointerType
from dialecta.ir import (
    Attribute,
    DenseI32ArrayAttr,
    DenseIntElementsAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    Type,
)

_NUMBERED = {
    "dlti.program_memory_space": "P",
    "dlti.global_memory_space": "G",
    "dlti.alloca_memory_space": "A",
    "dlti.stack_alignment": "S",
}


def _named_entry(key: str, value: Attribute) -> str:
    if key in _NUMBERED:
        return f"{_NUMBERED[key]}{number}" if (number := IntegerAttr(value).value) else ""
    if key == "dlti.endianness":
        return "e" if StringAttr(value).value == "little" else "E"
    if key == "dlti.mangling_mode":
        return f"m:{StringAttr(value).value}"
    if key == "dlti.legal_int_widths":
        return "n" + ":".join(map(str, DenseI32ArrayAttr(value).values))
    if key == "dlti.function_pointer_alignment":
        rule = FunctionPointerAlignmentAttr(value)
        return f"F{'n' if rule.function_dependent else 'i'}{rule.alignment}" if rule.alignment else ""
    raise ValueError(f"unsupported data layout key '{key}'")


def _type_entry(type: Type, value: Attribute) -> str:
    if isinstance(type, IndexType):
        return ""
    if PointerType.isinstance(type):
        head = f"p{PointerType(type).address_space}"
    elif isinstance(type, FloatType) or (isinstance(type, IntegerType) and type.is_signless):
        head = f"{'f' if isinstance(type, FloatType) else 'i'}{type.width}"
    else:
        raise ValueError(f"unsupported type in data layout: '{type}'")
    return ":".join([head, *map(str, DenseIntElementsAttr(value))])


def layout_string(spec: Attribute) -> str:
    entries = [
        _named_entry(entry.key, entry.value) if isinstance(entry.key, str) else _type_entry(entry.key, entry.value)
        for entry in DataLayoutSpecAttr(spec).items
    ]
    return "-".join(filter(None, entries))
