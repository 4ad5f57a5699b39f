"""How LLVM spells names, strings, types and numbers."""

import re
import struct

from dialect_llvm.constraints import is_compatible_vector
from dialect_llvm.types import (
    ArrayType,
    FunctionType,
    PointerType,
    StructType,
    TargetExtType,
    parts_of,
    types_within,
)
from dialecta.dialects import ext
from dialecta.ir import IntegerType, Type, VectorType

_MAX_INTEGER_WIDTH = 1 << 23
_ESCAPES = {byte: f"\\{byte:02X}" for byte in range(256) if not 32 <= byte < 127 or chr(byte) in '"\\'}
_is_plain_name = re.compile(r"[A-Za-z_.][\w.$]*", re.ASCII).fullmatch
_SIMPLE_TYPES = {
    "f16": "half",
    "bf16": "bfloat",
    "f32": "float",
    "f64": "double",
    "f80": "x86_fp80",
    "f128": "fp128",
    **{f"!llvm.{name}": name for name in ("void", "token", "label", "metadata", "x86_amx", "ppc_fp128")},
}


def quoted(text: str) -> str:
    return '"' + text.encode("utf-8", "surrogateescape").decode("latin-1").translate(_ESCAPES) + '"'


def identifier(sigil: str, name: str) -> str:
    if not name or "\0" in name:
        raise ValueError("a name in LLVM IR cannot be empty or hold a null byte")
    return sigil + (name if _is_plain_name(name) else quoted(name))


def words(*parts: object) -> str:
    """The parts that are not empty or false, between spaces."""
    return " ".join([str(part) for part in parts if part])


def address_space(space: int) -> str:
    if space >= 1 << 24:
        raise ValueError(f"the address space {space} does not fit in 24 bits")
    return f"addrspace({space})" if space else ""


def alignment(size: int) -> str:
    if size.bit_count() != 1 or not 0 < size <= 1 << 32:
        raise ValueError(f"the alignment {size} is not a power of two up to 2^32")
    return f"align {size}"


def integer_text(value: int, width: int) -> str:
    return ("false", "true")[value & 1] if width == 1 else ext.to_decimal(ext.to_signed(value, width))


def float_text(bits: int, type: str) -> str:
    """Always in hexadecimal, which keeps every bit. `type` is LLVM's name for it."""
    if type == "float":
        if bits >> 23 & 0xFF == 0xFF:
            bits = bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
        else:
            bits = int.from_bytes(struct.pack(">d", *struct.unpack(">f", bits.to_bytes(4))))
    elif type == "fp128":
        bits = (bits & (1 << 64) - 1) << 64 | bits >> 64
    prefix, digits = {"half": ("H", 4), "bfloat": ("R", 4), "x86_fp80": ("K", 20), "fp128": ("L", 32)}.get(
        type, ("", 16)
    )
    return f"0x{prefix}{bits:0{digits}X}"


class TypeTexts(dict[Type, str]):
    """The text of each type. It gathers the definitions of the named structs that it meets."""

    def __init__(self) -> None:
        self.definitions: list[str] = []

    def __missing__(self, root: Type) -> str:
        for type in types_within([root], known=self):
            self[type] = self._spell(type, [self[part] for part in parts_of(type)])
        return self[root]

    def _spell(self, type: Type, parts: list[str]) -> str:
        if isinstance(type, IntegerType) and 0 < type.width <= _MAX_INTEGER_WIDTH:
            return f"i{type.width}"
        if PointerType.isinstance(type):
            return words("ptr", address_space(PointerType(type).address_space))
        if isinstance(type, VectorType) and is_compatible_vector(type):
            return f"<{'vscale x ' * type.scalable}{type.num_elements} x {parts[0]}>"
        if ArrayType.isinstance(type):
            return f"[{ArrayType(type).num_elements} x {parts[0]}]"
        if FunctionType.isinstance(type):
            return f"{parts[0]} ({', '.join(parts[1:] + ['...'] * FunctionType(type).is_var_arg)})"
        if TargetExtType.isinstance(type):
            target = TargetExtType(type)
            return f"target({', '.join([quoted(target.ext_type_name), *parts, *map(str, target.int_params)])})"
        if StructType.isinstance(type):
            record = StructType(type)
            body = "opaque" if record.opaque else _fields_text(record, parts)
            if record.name is None:
                return body
            self.definitions.append(f"{identifier('%', record.name)} = type {body}")
            return identifier("%", record.name)
        if str(type) not in _SIMPLE_TYPES:
            raise ValueError(f"LLVM has no type like '{type}'")
        return _SIMPLE_TYPES[str(type)]


def _fields_text(type: StructType, fields: list[str]) -> str:
    body = f"{{ {', '.join(fields)} }}" if fields else "{}"
    return f"<{body}>" if type.packed else body
