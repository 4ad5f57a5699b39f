"""Ops that read and write the elements of a buffer."""

from typing import Annotated

from dialect_arith import AtomicRMWKind
from dialect_memref.casts import fold_memref_casts, more_static_source
from dialect_memref.dialect import Alignment, MemRef, element_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EffectKind, EnumAttr, Operand, Operands, Region, Result, Same
from dialecta.ir import (
    BaseMemRefType,
    Block,
    BoolAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Type,
    Value,
    shapes_are_compatible,
)
from dialecta.rewrite import is_effect_free

_scalar = ext.signless_int | ext.any_float
_Updated = Annotated[MemRefType, ext.memref_of(_scalar), EffectKind.READ, EffectKind.WRITE]


class LoadOp(
    ext.Operation,
    ext.PromotableMemOpInterface,
    dialect=MemRef,
    name="load",
    format="$memref `[` $indices `]` attr-dict `:` type($memref)",
):
    """Reads one element."""

    memref: Operand[Annotated[MemRefType, EffectKind.READ]]
    indices: Operands[IndexType]
    nontemporal: Attr[BoolAttr] = ext.attribute(default=False, stored=False, kw_only=True)
    alignment: Attr[Alignment | None] = ext.attribute(default=None, kw_only=True)
    result: Result[Annotated[Type, element_of("memref", "result type matches element type of 'memref'")]] = ext.result(
        infer_type=True
    )

    def verify_signature(self) -> None:
        rank, given = self.memref.type.rank, len(self.indices)
        if given != rank:
            raise self.error(f"incorrect number of indices for load, expected {rank} but got {given}")

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)

    def is_promotable(self, slot: ext.MemorySlot) -> bool:
        return self.memref is slot.pointer


class StoreOp(
    ext.Operation,
    ext.PromotableMemOpInterface,
    dialect=MemRef,
    name="store",
    format="$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
):
    """Writes one element."""

    value: Operand[Annotated[Type, element_of("memref", "type of 'value' matches element type of 'memref'")]]
    memref: Operand[Annotated[MemRefType, EffectKind.WRITE]]
    indices: Operands[IndexType]
    nontemporal: Attr[BoolAttr] = ext.attribute(default=False, stored=False, kw_only=True)
    alignment: Attr[Alignment | None] = ext.attribute(default=None, kw_only=True)

    def verify_signature(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("store index operand count not equal to memref rank")

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self, keep=self.value)

    def is_promotable(self, slot: ext.MemorySlot) -> bool:
        return self.memref is slot.pointer

    def stored_value(self, slot: ext.MemorySlot) -> Value:
        return self.value


class CopyOp(
    ext.Operation,
    dialect=MemRef,
    name="copy",
    format="$source `,` $target attr-dict `:` type($source) `to` type($target)",
):
    """Copies every element to a buffer of the same shape, whatever the two layouts."""

    source: Operand[Annotated[BaseMemRefType, EffectKind.READ]]
    target: Operand[Annotated[BaseMemRefType, EffectKind.WRITE]]

    def verify_signature(self) -> None:
        if self.source.type.element_type != self.target.type.element_type:
            raise self.error("requires the same element type for all operands")
        if not shapes_are_compatible(self.operands.types):
            raise self.error("requires the same shape for all operands")

    def fold(self) -> ext.Folded:
        """copy(cast(x), cast(y)) → copy(x, y)"""
        operands = [more_static_source(operand) or operand for operand in self.operands]
        if operands == list(self.operands) or not shapes_are_compatible([operand.type for operand in operands]):
            return None
        self.set_operands(operands)
        return True


class AtomicRMWOp(
    ext.Operation,
    dialect=MemRef,
    name="atomic_rmw",
    format="$kind $value `,` $memref `[` $indices `]` attr-dict "
    "`:` `(` type($value) `,` type($memref) `)` `->` type($result)",
):
    """Combines an element with a value in one step, and gives what the element was."""

    kind: EnumAttr[AtomicRMWKind]
    value: Operand[
        Annotated[Type, _scalar, Same("T"), element_of("memref", "value type matches element type of memref")]
    ]
    memref: Operand[_Updated]
    indices: Operands[IndexType]
    result: Result[Annotated[Type, _scalar, Same("T")]] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("expects the number of subscripts to be equal to memref rank")
        kind = AtomicRMWKind(self.kind.value)
        wanted, noun = (FloatType, "a floating-point") if kind.name.endswith("f") else (IntegerType, "an integer")
        if kind is not AtomicRMWKind.assign and not isinstance(self.value.type, wanted):
            raise self.error(f"with kind '{kind}' expects {noun} type")

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)


class AtomicYieldOp(
    ext.Operation,
    dialect=MemRef,
    name="atomic_yield",
    traits=[ext.HasParent("memref.generic_atomic_rmw"), ext.Pure, ext.ReturnLike],
    format="$result attr-dict `:` type($result)",
):
    """Gives the value that a `generic_atomic_rmw` stores."""

    result: Operand[Type]  # type: ignore[assignment]

    def verify_invariants(self) -> None:
        parent = self.parent_of_type(GenericAtomicRMWOp)
        if parent is not None and self.result.type is not parent.result.type:
            raise self.error(
                f"types mismatch between yield op: '{self.result.type}' and its parent: '{parent.result.type}'"
            )


class GenericAtomicRMWOp(
    ext.Operation, dialect=MemRef, name="generic_atomic_rmw", traits=[ext.ImplicitTerminator(AtomicYieldOp)]
):
    """Replaces an element in one step by what its region makes of it."""

    result: Result[Annotated[Type, _scalar, element_of("memref", "result type matches element type of memref")]]
    memref: Operand[_Updated]
    indices: Operands[IndexType]
    atomic_body: Region = ext.region()

    @property
    def body(self) -> Block:
        """The region's block, which is made on first use."""
        region = self.atomic_body
        return region.blocks.append(self.result.type, arg_locs=[self.location]) if region.is_empty else region.entry

    def verify_invariants(self) -> None:
        if self.atomic_body.is_empty or len(self.body.arguments) != 1:
            raise self.error("expected single number of entry block arguments")
        if self.body.arguments[0].type is not self.result.type:
            raise self.error("expected block argument of the same type result type")

    def verify_region_invariants(self) -> None:
        for op in self.walk():
            if op is not self and not is_effect_free(op):
                raise op.error(
                    "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects",
                    prefix=False,
                )

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        memref, indices = parser.parse_operand(), parser.parse_operands("[]")
        parser.expect(":")
        type = parser.parse_type_of(MemRefType)
        state.operands += [parser.resolve(memref, type), *parser.resolve_all(indices, IndexType.get(parser.context))]
        state.types.append(type.element_type)
        state.regions.append(parser.parse_region())
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.memref, f"[{printer.names(self.indices)}] : ", self.memref.type, " ")
        printer.print_region(self.atomic_body)
        printer.print_attribute_dict(dict(self.attributes.items()))


def _choice(noun: str, yes: str, no: str) -> ext.Syntax:
    """A boolean that is spelled as one of two words."""

    def parse(parser: ext.OpParser) -> BoolAttr:
        position, word = parser.position, parser.parse_keyword()
        if word not in (yes, no):
            raise parser.error(noun, position)
        return BoolAttr.get(word == yes, parser.context)

    return ext.Syntax(parse, lambda printer, flag: printer.write(yes if flag.value else no))


_locality = ext.Constraint(
    "whose minimum value is 0 whose maximum value is 3", lambda attribute: 0 <= attribute.signed <= 3
)
IsWriteAttr = Annotated[BoolAttr, _choice("rw specifier has to be 'read' or 'write'", "write", "read")]
IsDataCacheAttr = Annotated[BoolAttr, _choice("cache type has to be 'data' or 'instr'", "data", "instr")]
LocalityHintAttr = Annotated[IntegerAttr, ext.scalar_attr(ext.signless(32)), _locality]


class PrefetchOp(
    ext.Operation,
    dialect=MemRef,
    name="prefetch",
    format="$memref `[` $indices `]` `,` $isWrite `,` `locality` `<` $localityHint `>` `,` $isDataCache "
    "attr-dict `:` type($memref)",
):
    """Hints that an element will soon be used."""

    memref: Operand[Annotated[MemRefType, EffectKind.WRITE]]
    indices: Operands[IndexType]
    isWrite: Attr[IsWriteAttr]
    localityHint: Attr[LocalityHintAttr]
    isDataCache: Attr[IsDataCacheAttr]

    def verify_signature(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("too few indices")

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)
