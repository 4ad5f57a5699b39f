"""The attributes of instructions, functions and globals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from dialect_llvm import enums
from dialect_llvm.dialect import LLVM
from dialecta.dialects import ext
from dialecta.ir import FlatSymbolRefAttr, IntegerAttr, IntegerType, StringAttr, Type, TypeAttr


def _parse_unsigned(parser: ext.AttributeParser) -> int | None:
    value = parser.parse_optional_integer()
    return None if value is None else ext.to_unsigned(value, 64)


Unsigned = Annotated[
    int, ext.Syntax(_parse_unsigned, lambda printer, value: printer.write(str(value)), "integer value")
]


class Record(ext.Attribute, dialect=LLVM, format="`<` struct(params) `>`"):
    """An attribute that is written as `<key = value, ...>`."""


class Node(Record):
    """A record that is defined at the top of a file, under its mnemonic."""

    def alias(self) -> str | None:
        return self.mnemonic


class FastmathFlagsAttr(ext.Attribute, dialect=LLVM, name="fastmath"):
    """What a floating-point op may assume."""

    summary = "LLVM fastmath flags"
    value: enums.FastmathFlags


class IntegerOverflowFlagsAttr(ext.Attribute, dialect=LLVM, name="overflow"):
    """The kinds of overflow that make a result poison."""

    value: enums.IntegerOverflowFlags


class CConvAttr(ext.Attribute, dialect=LLVM, name="cconv"):
    """A calling convention."""

    summary = "LLVM Calling Convention specification"
    value: enums.CConv


class TailCallKindAttr(ext.Attribute, dialect=LLVM, name="tailcallkind"):
    """Whether a call may, must or must not be a tail call."""

    summary = "LLVM Calling Convention specification"
    value: enums.TailCallKind


class LinkageAttr(ext.Attribute, dialect=LLVM, name="linkage"):
    """How a symbol is linked."""

    summary = "LLVM Linkage specification"
    value: enums.Linkage


class ComdatAttr(ext.Attribute, dialect=LLVM, name="comdat", format="$value"):
    """How the linker chooses among sections of one name."""

    value: enums.Comdat


class FramePointerKindAttr(ext.Attribute, dialect=LLVM, name="framePointerKind"):
    """Which functions keep a frame pointer."""

    value: enums.FramePointerKind


class UWTableKindAttr(ext.Attribute, dialect=LLVM, name="uwtableKind"):
    """Which unwind table a function needs."""

    value: enums.UWTableKind


class AddressSpaceAttr(ext.Attribute, dialect=LLVM, name="address_space"):
    """An address space, as a memory space."""

    value: Unsigned


class MemoryEffectsAttr(Record, name="memory_effects"):
    """What a function reads and writes, for each kind of memory."""

    other: enums.ModRefInfo
    argMem: enums.ModRefInfo
    inaccessibleMem: enums.ModRefInfo
    errnoMem: enums.ModRefInfo
    targetMem0: enums.ModRefInfo
    targetMem1: enums.ModRefInfo


class DereferenceableAttr(Record, name="dereferenceable"):
    """How many bytes may be read through a pointer."""

    bytes: Unsigned
    mayBeNull: bool = False


class VScaleRangeAttr(Record, name="vscale_range"):
    """The bounds of `vscale`."""

    minRange: IntegerAttr
    maxRange: IntegerAttr


class VecTypeHintAttr(Record, name="vec_type_hint"):
    """The type that an OpenCL kernel mostly computes with."""

    hint: TypeAttr
    is_signed: bool = False


class WorkgroupAttributionAttr(ext.Attribute, dialect=LLVM, name="mlir.workgroup_attribution"):
    """The size of a kernel's workgroup memory."""

    num_elements: IntegerAttr
    element_type: TypeAttr


class BlockTagAttr(Record, name="blocktag"):
    """Names a block within its function."""

    id: Unsigned


class BlockAddressAttr(Record, name="blockaddress"):
    """The address of a tagged block."""

    function: FlatSymbolRefAttr
    tag: BlockTagAttr


class DSOLocalEquivalentAttr(ext.Attribute, dialect=LLVM, name="dso_local_equivalent", format="$sym"):
    """The constant of `llvm.dso_local_equivalent`."""

    sym: FlatSymbolRefAttr


class ConstantRangeAttr(ext.Attribute, dialect=LLVM, name="constant_range"):
    """The integers from `lower` up to `upper`, which is left out. The range may wrap around."""

    width: int
    lower: int
    upper: int

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> ConstantRangeAttr:
        parser.expect("<")
        width, bounds = parser.parse_type_of(IntegerType).width, []
        for _ in range(2):
            parser.expect(",")
            bounds.append(ext.to_signed(parser.parse_integer(None), width))
        parser.expect(">")
        return cls.get(width, *bounds, context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write(f"<i{self.width}, {ext.to_decimal(self.lower)}, {ext.to_decimal(self.upper)}>")


class TargetFeaturesAttr(ext.Attribute, dialect=LLVM, name="target_features", format="`<` `[` $features `]` `>`"):
    """The features of a processor that are turned on or off."""

    features: Sequence[str] = ()

    def verify(self) -> None:
        for feature in self.features:
            if not feature:
                raise ValueError("target features can not be null or empty")
            if feature[0] not in "+-":
                raise ValueError("target features must start with '+' or '-'")
            if "," in feature:
                raise ValueError("target features can not contain ','")


class TargetAttr(Record, name="target"):
    """A processor to compile for."""

    triple: StringAttr
    chip: StringAttr
    features: TargetFeaturesAttr | None


class DependentLibrariesAttr(ext.Attribute, dialect=LLVM, name="dependent_libraries", format="`<` $libs `>`"):
    """The libraries that a module needs."""

    libs: Sequence[str] = ()
