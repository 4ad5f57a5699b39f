"""What is known about the memory that an access touches."""

from collections.abc import Sequence
from typing import Annotated

from dialect_llvm.attributes.basic import Node
from dialect_llvm.dialect import LLVM
from dialecta.dialects import ext
from dialecta.ir import ArrayAttr, Attribute, DistinctAttr, Region, StringAttr


class AliasScopeDomainAttr(Node, name="alias_scope_domain"):
    """A set of alias scopes."""

    id: Attribute
    description: StringAttr | None


class AliasScopeAttr(Node, name="alias_scope"):
    """A group of accesses that others may be declared not to alias."""

    summary = "LLVM dialect alias scope"

    id: Attribute
    domain: AliasScopeDomainAttr
    description: StringAttr | None

    def verify(self) -> None:
        if not isinstance(self.id, StringAttr | DistinctAttr):
            raise ValueError("id of an alias scope must be a StringAttr or a DistrinctAttr")


class AccessGroupAttr(Node, name="access_group"):
    """A group of accesses that a loop may declare parallel."""

    summary = "LLVM dialect access group metadata"

    id: DistinctAttr


class TBAANodeAttr(Node):
    """A node in the graph of type-based alias analysis."""


class TBAARootAttr(TBAANodeAttr, name="tbaa_root", format="(`<` struct(params)^ `>`)?"):
    """The root of a type system."""

    id: StringAttr | None


class TBAAMemberAttr(ext.Attribute, dialect=LLVM, name="tbaa_member"):
    """A field of a type, or the parent of a scalar type."""

    typeDesc: TBAANodeAttr
    offset: int


def _parse_members(parser: ext.AttributeParser) -> list[TBAAMemberAttr]:
    return parser.parse_list(lambda: parser.parse_attribute_of(TBAAMemberAttr), "{}")


def _print_members(printer: ext.AttributePrinter, members: Sequence[Attribute]) -> None:
    printer.write("{" + ", ".join(map(printer.stripped_text, members)) + "}")


class TBAATypeDescriptorAttr(TBAANodeAttr, name="tbaa_type_desc"):
    """A type of the source language."""

    id: str
    members: Annotated[Sequence[TBAAMemberAttr], ext.Syntax(_parse_members, _print_members)]


class TBAATagAttr(Node, name="tbaa_tag"):
    """An access to a field of a type."""

    summary = "LLVM dialect TBAA tag metadata"

    base_type: TBAATypeDescriptorAttr
    access_type: TBAATypeDescriptorAttr
    offset: int
    constant: bool = False


class MMRATagAttr(Node, name="mmra_tag", format="`<` $prefix `` `:` `` $suffix `>`"):
    """Relaxes the memory model between accesses whose tags differ."""

    prefix: str
    suffix: str


def _array_of(kind: type[Node]) -> ext.Constraint:
    return ext.array_of(ext.Constraint(kind.__name__, kind.isinstance), f"{kind.summary} array")


AccessGroups = Annotated[ArrayAttr, _array_of(AccessGroupAttr)]
AliasScopes = Annotated[ArrayAttr, _array_of(AliasScopeAttr)]
TBAATags = Annotated[ArrayAttr, _array_of(TBAATagAttr)]


class MemoryAccess(ext.Operation, ext.Inlinable, dialect=LLVM):
    """An op that carries facts about aliasing."""

    access_groups: ext.Attr[AccessGroups | None] = ext.attribute(default=None, kw_only=True)
    alias_scopes: ext.Attr[AliasScopes | None] = ext.attribute(default=None, kw_only=True)
    noalias_scopes: ext.Attr[AliasScopes | None] = ext.attribute(default=None, kw_only=True)
    tbaa: ext.Attr[TBAATags | None] = ext.attribute(default=None, kw_only=True)

    def may_be_inlined(self, into: Region) -> bool:
        """A scope holds within one call, and would come to span several."""
        return self.alias_scopes is None and self.noalias_scopes is None
