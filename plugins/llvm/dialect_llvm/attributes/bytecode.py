"""The encodings of debug information and loop annotations in bytecode."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from dialect_llvm import enums
from dialect_llvm.attributes import debug
from dialect_llvm.attributes.loops import LoopAnnotationAttr
from dialect_llvm.dialect import LLVM
from dialecta.bytecode import (
    ATTRIBUTE,
    BOOL,
    OPTIONAL_ATTRIBUTE as MAYBE,
    STRING,
    VARINT,
    BytecodeEncoding,
    Codec,
    Record,
    list_of,
    one_of,
    optional,
)
from dialecta.ir import StringAttr


def _dwarf_tables() -> list[dict[int, str]]:
    """Each paragraph of the file has a prefix, then names that count up from 1, or from the number before them."""
    tables = []
    for paragraph in Path(__file__).with_name("dwarf.txt").read_text(encoding="ascii").split("\n\n"):
        (prefix, *words), number, names = paragraph.split(), 1, {}
        for word in words:
            if word.startswith("0x"):
                number = int(word, 16)
            else:
                names[number], number = prefix + word, number + 1
        tables.append(names)
    return tables


_TABLES = _dwarf_tables()
_NUMBERS = {name: number for table in _TABLES for number, name in table.items()}
_TAG, _ENCODING, _LANGUAGE, _CONVENTION, _OPCODE = (one_of({0: None, **table}) for table in _TABLES)
_TEXT = STRING.mapped(StringAttr.get, lambda text: text.value)
_FLAGS = VARINT.mapped(enums.DIFlags, int)
_SUBPROGRAM_FLAGS = VARINT.mapped(lambda bits: enums.DISubprogramFlags(bits) or None, lambda flags: int(flags or 0))
_MAYBE_NUMBER = VARINT.mapped(lambda bits: bits >> 1 if bits & 1 else None, lambda n: 0 if n is None else n << 1 | 1)


def _maybe_list(item: Codec) -> Codec:
    return optional(list_of(item)).mapped(lambda items: items or (), lambda items: items or None)


_NODES = _maybe_list(MAYBE)


def _is_known(value: object) -> bool:
    return not isinstance(value, str) or value in _NUMBERS


def _node(kind: Any, when: Callable[[Any], bool] = lambda node: True, **fields: Codec) -> Record:
    """A node that the encoding cannot hold whole, such as one with an unknown name of DWARF's, is stored as text."""

    def parts(node: Any) -> Sequence[Any] | None:
        values = [getattr(node, name) for name in fields]
        return values if when(node) and all(map(_is_known, values)) else None

    def build(*values: Any) -> Any:
        return kind.get(**dict(zip(fields, values, strict=True)))

    return Record(kind, *fields.values(), build=build, parts=parts)


def _step(opcode: str | None, arguments: Sequence[int]) -> debug.DIExpressionElemAttr:
    if opcode is None:
        raise ValueError("a step of an expression has no opcode")
    if opcode == "DW_OP_LLVM_convert" and len(arguments) == 2:
        return debug.DIExpressionElemAttr.get((opcode, arguments[0], _TABLES[1].get(arguments[1], arguments[1])))
    return debug.DIExpressionElemAttr.get((opcode, *arguments))


def _step_parts(element: debug.DIExpressionElemAttr) -> Sequence[Any] | None:
    opcode, *arguments = element.step
    numbers = [_NUMBERS.get(argument, 0) if isinstance(argument, str) else argument for argument in arguments]
    return [opcode, numbers] if _is_known(opcode) and _step(str(opcode), numbers) == element else None


_STEPS = _maybe_list(MAYBE.mapped(lambda item: debug.DIExpressionElemAttr(item).step, debug.DIExpressionElemAttr.get))
_LOOP_HINTS = """
    disableNonforced vectorize interleave unroll unrollAndJam licm distribute pipeline peeled unswitch mustProgress
    isVectorized startLoc endLoc
"""

# fmt: off
_RECORDS = [
    _node(debug.DIBasicTypeAttr, lambda node: node.name is not None,
          tag=_TAG, name=_TEXT, sizeInBits=VARINT, encoding=_ENCODING),
    _node(debug.DICompileUnitAttr, lambda node: node.splitDebugFilename is None,
          id=ATTRIBUTE, sourceLanguage=_LANGUAGE, file=ATTRIBUTE, producer=MAYBE, isOptimized=BOOL,
          emissionKind=VARINT, nameTableKind=VARINT),
    _node(debug.DICompositeTypeAttr,
          recId=MAYBE, isRecSelf=BOOL, tag=_TAG, name=MAYBE, file=MAYBE, line=VARINT, scope=MAYBE, baseType=MAYBE,
          flags=_FLAGS, sizeInBits=VARINT, alignInBits=VARINT, dataLocation=MAYBE, rank=MAYBE, allocated=MAYBE,
          associated=MAYBE, elements=_NODES),
    _node(debug.DIDerivedTypeAttr,
          tag=_TAG, name=MAYBE, baseType=MAYBE, sizeInBits=VARINT, alignInBits=VARINT, offsetInBits=VARINT,
          dwarfAddressSpace=_MAYBE_NUMBER, extraData=MAYBE),
    Record(debug.DIExpressionElemAttr, _OPCODE, _maybe_list(VARINT), build=_step, parts=_step_parts),
    _node(debug.DIExpressionAttr, operations=_STEPS),
    _node(debug.DIFileAttr, name=_TEXT, directory=_TEXT),
    _node(debug.DIGlobalVariableAttr,
          scope=MAYBE, name=MAYBE, linkageName=MAYBE, file=ATTRIBUTE, line=VARINT, type_=ATTRIBUTE,
          isLocalToUnit=BOOL, isDefined=BOOL, alignInBits=VARINT),
    _node(debug.DIGlobalVariableExpressionAttr, var=ATTRIBUTE, expr=MAYBE),
    _node(debug.DIImportedEntityAttr,
          tag=_TAG, scope=ATTRIBUTE, entity=ATTRIBUTE, file=MAYBE, line=VARINT, name=MAYBE, elements=_NODES),
    _node(debug.DILabelAttr, scope=ATTRIBUTE, name=MAYBE, file=MAYBE, line=VARINT),
    _node(debug.DILexicalBlockAttr, scope=ATTRIBUTE, file=MAYBE, line=VARINT, column=VARINT),
    _node(debug.DILexicalBlockFileAttr, scope=ATTRIBUTE, file=MAYBE, discriminator=VARINT),
    _node(debug.DILocalVariableAttr,
          scope=ATTRIBUTE, name=MAYBE, file=MAYBE, line=VARINT, arg=VARINT, alignInBits=VARINT, type_=MAYBE,
          flags=_FLAGS),
    _node(debug.DINamespaceAttr, name=MAYBE, scope=MAYBE, exportSymbols=BOOL),
    _node(debug.DISubprogramAttr,
          recId=MAYBE, isRecSelf=BOOL, id=MAYBE, compileUnit=MAYBE, scope=MAYBE, name=MAYBE, linkageName=MAYBE,
          file=MAYBE, line=VARINT, scopeLine=VARINT, subprogramFlags=_SUBPROGRAM_FLAGS, type_=MAYBE,
          retainedNodes=_NODES, annotations=_NODES),
    _node(debug.DISubrangeAttr, count=MAYBE, lowerBound=MAYBE, upperBound=MAYBE, stride=MAYBE),
    _node(debug.DISubroutineTypeAttr, callingConvention=_CONVENTION, types=_NODES),
    _node(LoopAnnotationAttr, lambda node: True, **dict.fromkeys(_LOOP_HINTS.split(), MAYBE), parallelAccesses=_NODES),
]
# fmt: on


class LLVMEncoding(BytecodeEncoding, dialect=LLVM):
    """Its types, and its other attributes, are stored as text."""

    attributes: ClassVar[dict[int, Record]] = dict(enumerate(_RECORDS))
