"""Transfers between buffers that run in the background."""

from collections.abc import Sequence
from typing import NamedTuple

from dialect_memref.casts import fold_memref_casts
from dialect_memref.dialect import MemRef
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Operands
from dialecta.ir import IndexType, MemRefType, Type, Value


class Element(NamedTuple):
    memref: Value
    indices: Sequence[Value]


class Transfer(NamedTuple):
    source: Element
    destination: Element
    length: Value
    tag: Element
    striding: Sequence[Value]
    """The stride and the number of elements for each stride, or nothing."""


class DmaStartOp(ext.Operation, dialect=MemRef, name="dma_start"):
    """Starts to copy a number of elements. An element of the tag buffer stands for the transfer."""

    prints_from_signature = True
    operands_: Operands[Type]

    @property
    def transfer(self) -> Transfer:
        """The operands by their roles, which follow from the ranks. Raises an error if they do not fit."""
        rest, needed = list(self.operands), 4
        if len(rest) < needed:
            raise self.error("expected at least 4 operands")

        def element(noun: str) -> Element:
            nonlocal needed
            memref = rest.pop(0)
            if not isinstance(memref.type, MemRefType):
                raise self.error(f"expected {noun} to be of memref type")
            needed += memref.type.rank
            if len(self.operands) < needed:
                raise self.error(f"expected at least {needed} operands")
            indices = [rest.pop(0) for _ in range(memref.type.rank)]
            require_indices(indices, f"expected {noun} indices to be of index type")
            return Element(memref, indices)

        def require_indices(values: Sequence[Value], message: str) -> None:
            if not all(isinstance(value.type, IndexType) for value in values):
                raise self.error(message)

        source, destination, count = element("source"), element("destination"), rest.pop(0)
        require_indices([count], "expected num elements to be of index type")
        tag = element("tag")
        if len(rest) not in (0, 2):
            raise self.error("incorrect number of operands")
        require_indices(rest, "expected stride and num elements per stride to be of type index")
        return Transfer(source, destination, count, tag, rest)

    def verify_signature(self) -> None:
        _ = self.transfer

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        def element() -> list[ext.UnresolvedOperand]:
            return [parser.parse_operand(), *parser.parse_operands("[]")]

        source = element()
        parser.expect(",")
        destination = element()
        parser.expect(",")
        destination.append(parser.parse_operand())
        parser.expect(",")
        tag = element()
        striding = parser.parse_operands() if parser.accept(",") else []
        if len(striding) not in (0, 2):
            raise parser.error("expected two stride related operands", state.position)
        state.attributes.update(parser.parse_attribute_dict())
        types = parser.parse_colon_types()
        if len(types) != 3:
            raise parser.error("fewer/more types expected", state.position)
        index = IndexType.get(parser.context)
        for (memref, *indices), type in zip((source, destination, tag + striding), types, strict=True):
            state.operands += [parser.resolve(memref, type), *parser.resolve_all(indices, index)]

    def print_custom(self, printer: ext.OpPrinter) -> None:
        def text(element: Element) -> str:
            return f"{printer.name(element.memref)}[{printer.names(element.indices)}]"

        source, destination, count, tag, striding = self.transfer
        parts = [text(source), text(destination), printer.name(count), text(tag), *map(printer.name, striding)]
        printer.write(" " + ", ".join(parts))
        printer.print_attribute_dict(dict(self.attributes.items()))
        printer.write(" : " + printer.list_text([element.memref.type for element in (source, destination, tag)]))


class DmaWaitOp(
    ext.Operation,
    dialect=MemRef,
    name="dma_wait",
    format="$tagMemRef `[` $tagIndices `]` `,` $numElements attr-dict `:` type($tagMemRef)",
):
    """Waits for the transfer with this tag to end."""

    tagMemRef: Operand[MemRefType]
    tagIndices: Operands[IndexType]
    numElements: Operand[IndexType]

    def verify_signature(self) -> None:
        rank, given = self.tagMemRef.type.rank, len(self.tagIndices)
        if given != rank:
            raise self.error(
                "expected tagIndices to have the same number of elements as the tagMemRef rank, "
                f"expected {rank}, but got {given}"
            )

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)
