"""Debug information. DWARF's constants are held by name."""

from collections.abc import Sequence
from typing import Annotated

from dialect_llvm.attributes.basic import Node, Unsigned
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import DIEmissionKind, DIFlags, DINameTableKind, DISubprogramFlags
from dialecta.dialects import ext
from dialecta.ir import Attribute, DistinctAttr, StringAttr


def _parse_dwarf(parser: ext.AttributeParser, prefix: str, noun: str) -> str:
    start, name = parser.position, parser.parse_keyword()
    if not name.startswith(prefix):
        raise parser.error(f"invalid debug info {noun} name: {name}", start)
    return name


def _dwarf(prefix: str, noun: str) -> ext.Syntax:
    return ext.Syntax(lambda parser: _parse_dwarf(parser, prefix, noun), lambda printer, name: printer.write(name))


def _flags(kind: type[ext.Flags]) -> ext.Syntax:
    """One flag is a keyword; several are a string, as `"Public|Vector"`."""

    def parse(parser: ext.AttributeParser) -> ext.Flags:
        start, flags = parser.position, kind(0)
        for name in parser.parse_keyword_or_string().split("|"):
            if name.strip() not in kind.__members__:
                raise parser.error(f"invalid {kind.__name__} specification: {name}", start)
            flags |= kind[name.strip()]
        return flags

    return ext.Syntax(parse, lambda printer, flags: printer.print_keyword_or_string(str(flags)))


Flags = Annotated[DIFlags, _flags(DIFlags)]
SubprogramFlags = Annotated[DISubprogramFlags, _flags(DISubprogramFlags)]
Tag = Annotated[str, _dwarf("DW_TAG_", "tag")]
Encoding = Annotated[str, _dwarf("DW_ATE_", "encoding")]
Language = Annotated[str, _dwarf("DW_LANG_", "language")]
Convention = Annotated[str, _dwarf("DW_CC_", "calling convention")]


Step = tuple[int | str, ...]
"""An opcode and its arguments."""


def _parse_step(parser: ext.AttributeParser) -> Step:
    def argument() -> int | str:
        if parser.peek_keyword():
            return _parse_dwarf(parser, "DW_ATE_", "encoding")
        return ext.to_unsigned(parser.parse_integer(), 64)

    return _parse_dwarf(parser, "DW_OP_", "operation encoding"), *parser.parse_list(argument, "()", optional=True)


def _print_step(printer: ext.AttributePrinter, step: Step) -> None:
    printer.write(f"{step[0]}({', '.join(map(str, step[1:]))})" if step[1:] else str(step[0]))


_steps = ext.Syntax(
    lambda parser: parser.parse_list(lambda: _parse_step(parser)),
    lambda printer, steps: printer.print_list(steps, lambda step: _print_step(printer, step)),
)


class DIExpressionElemAttr(ext.Attribute, dialect=LLVM, name="di_expression_elem"):
    """One step of an expression. Only bytecode holds it as an attribute."""

    step: Annotated[Step, ext.Syntax(_parse_step, _print_step)]


class DIExpressionAttr(ext.Attribute, dialect=LLVM, name="di_expression", format="`<` (`[` $operations^ `]`)? `>`"):
    """How to compute a value, or its place."""

    operations: Annotated[Sequence[Step], _steps] = ()


class DINodeAttr(Node):
    """Anything that debug information describes."""


class DIScopeAttr(DINodeAttr):
    """Something in which names are declared."""


class DITypeAttr(DIScopeAttr):
    """A type of the source language."""


class DIVariableAttr(DINodeAttr):
    """A variable of the source language."""


class Inline(DINodeAttr):
    """A node that is written out wherever it is used."""

    def alias(self) -> None:
        return None


class DIFileAttr(DIScopeAttr, name="di_file", format="`<` $name `in` $directory `>`"):
    """A source file."""

    name: StringAttr
    directory: StringAttr


class DICompileUnitAttr(DIScopeAttr, name="di_compile_unit"):
    """What one run of a compiler read."""

    id: DistinctAttr
    sourceLanguage: Language
    file: DIFileAttr
    producer: StringAttr | None
    isOptimized: bool
    emissionKind: DIEmissionKind
    nameTableKind: DINameTableKind = DINameTableKind.Default
    splitDebugFilename: StringAttr | None


class DINullTypeAttr(DITypeAttr, name="di_null_type", format=""):
    """No type, as for a void result."""


class DIBasicTypeAttr(DITypeAttr, name="di_basic_type"):
    """A scalar type."""

    tag: Tag | None
    name: StringAttr | None
    sizeInBits: Unsigned = 0
    encoding: Encoding | None


class DICompositeTypeAttr(DITypeAttr, name="di_composite_type"):
    """A record, an array or an enumeration."""

    recId: DistinctAttr | None
    isRecSelf: bool = False
    tag: Tag | None
    name: StringAttr | None
    file: DIFileAttr | None
    line: Unsigned = 0
    scope: DIScopeAttr | None
    baseType: DITypeAttr | None
    flags: Flags = DIFlags.Zero
    sizeInBits: Unsigned = 0
    alignInBits: Unsigned = 0
    dataLocation: DIExpressionAttr | None
    rank: DIExpressionAttr | None
    allocated: DIExpressionAttr | None
    associated: DIExpressionAttr | None
    elements: Sequence[DINodeAttr] = ()


class DIDerivedTypeAttr(DITypeAttr, name="di_derived_type"):
    """A pointer, a member, or another type made from one."""

    tag: Tag | None
    name: StringAttr | None
    baseType: DITypeAttr | None
    sizeInBits: Unsigned = 0
    alignInBits: Unsigned = 0
    offsetInBits: Unsigned = 0
    dwarfAddressSpace: Unsigned | None
    extraData: DINodeAttr | None


class DIStringTypeAttr(DITypeAttr, name="di_string_type"):
    """A string type."""

    tag: Tag | None
    name: StringAttr
    sizeInBits: Unsigned = 0
    alignInBits: Unsigned = 0
    stringLength: DIVariableAttr | None
    stringLengthExp: DIExpressionAttr | None
    stringLocationExp: DIExpressionAttr | None
    encoding: Encoding | None


class DISubroutineTypeAttr(DITypeAttr, name="di_subroutine_type"):
    """A function's type: that of its result, then those of its parameters."""

    callingConvention: Convention | None
    types: Sequence[DITypeAttr] = ()


class DISubprogramAttr(DIScopeAttr, name="di_subprogram"):
    """A function."""

    recId: DistinctAttr | None
    isRecSelf: bool = False
    id: DistinctAttr | None
    compileUnit: DICompileUnitAttr | None
    scope: DIScopeAttr | None
    name: StringAttr | None
    linkageName: StringAttr | None
    file: DIFileAttr | None
    line: Unsigned = 0
    scopeLine: Unsigned = 0
    subprogramFlags: SubprogramFlags | None
    type_: DISubroutineTypeAttr | None
    retainedNodes: Sequence[DINodeAttr] = ()
    annotations: Sequence[DINodeAttr] = ()


class DILexicalBlockAttr(DIScopeAttr, name="di_lexical_block"):
    """A block of statements."""

    scope: DIScopeAttr
    file: DIFileAttr | None
    line: Unsigned = 0
    column: Unsigned = 0


class DILexicalBlockFileAttr(DIScopeAttr, name="di_lexical_block_file"):
    """The part of a block that is in another file."""

    scope: DIScopeAttr
    file: DIFileAttr | None
    discriminator: Unsigned


class DIModuleAttr(DIScopeAttr, name="di_module"):
    """A module of the source language."""

    file: DIFileAttr | None
    scope: DIScopeAttr | None
    name: StringAttr | None
    configMacros: StringAttr | None
    includePath: StringAttr | None
    apinotes: StringAttr | None
    line: Unsigned = 0
    isDecl: bool = False


class DINamespaceAttr(DIScopeAttr, name="di_namespace"):
    """A namespace."""

    name: StringAttr | None
    scope: DIScopeAttr | None
    exportSymbols: bool


class DIGlobalVariableAttr(DIVariableAttr, name="di_global_variable"):
    """A global variable."""

    scope: DIScopeAttr | None
    name: StringAttr | None
    linkageName: StringAttr | None
    file: DIFileAttr
    line: Unsigned
    type_: DITypeAttr
    isLocalToUnit: bool = False
    isDefined: bool = False
    alignInBits: Unsigned = 0


class DIGlobalVariableExpressionAttr(Node, name="di_global_variable_expression"):
    """A global variable, and how to find it."""

    var: DIGlobalVariableAttr
    expr: DIExpressionAttr | None


class DILocalVariableAttr(DIVariableAttr, name="di_local_variable"):
    """A local variable or a parameter."""

    scope: DIScopeAttr
    name: StringAttr | None
    file: DIFileAttr | None
    line: Unsigned = 0
    arg: Unsigned = 0
    alignInBits: Unsigned = 0
    type_: DITypeAttr | None
    flags: Flags = DIFlags.Zero


class DICommonBlockAttr(DIScopeAttr, name="di_common_block"):
    """A common block of Fortran."""

    scope: DIScopeAttr
    decl: DIGlobalVariableAttr | None
    name: StringAttr
    file: DIFileAttr | None
    line: Unsigned = 0


class DILabelAttr(DINodeAttr, name="di_label"):
    """A label."""

    scope: DIScopeAttr
    name: StringAttr | None
    file: DIFileAttr | None
    line: Unsigned = 0


class DIImportedEntityAttr(DINodeAttr, name="di_imported_entity"):
    """A name brought in from another scope."""

    tag: Tag | None
    scope: DIScopeAttr
    entity: DINodeAttr
    file: DIFileAttr | None
    line: Unsigned = 0
    name: StringAttr | None
    elements: Sequence[DINodeAttr] = ()


class DIAnnotationAttr(Inline, name="di_annotation"):
    """A key and a value."""

    name: StringAttr
    value: StringAttr


class DISubrangeAttr(Inline, name="di_subrange"):
    """The bounds of one dimension."""

    count: Attribute | None
    lowerBound: Attribute | None
    upperBound: Attribute | None
    stride: Attribute | None


class DIGenericSubrangeAttr(Inline, name="di_generic_subrange"):
    """The bounds of every dimension of an array of unknown rank."""

    count: Attribute | None
    lowerBound: Attribute
    upperBound: Attribute | None
    stride: Attribute
