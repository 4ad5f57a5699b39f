"""Ops that begin and end the life of a buffer."""

from collections.abc import Sequence
from typing import Annotated, Self

from dialect_memref.casts import fold_memref_casts
from dialect_memref.dialect import (
    Alignment,
    MemRef,
    NamesResult,
    one_dimensional,
    verify_dynamic_sizes,
    verify_same_element_type,
    verify_same_memory_space,
)
from dialect_shaping import has_identity_layout
from dialect_ub import PoisonOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EffectKind, Operand, Operands, OptionalOperand, Region, Result, Results
from dialecta.ir import BaseMemRefType, IndexType, MemRefType, Type, Value

STACK = ext.AutomaticAllocationScope.RESOURCE

_Flat = Annotated[MemRefType, one_dimensional(ext.any_type)]


class AllocLike(NamesResult, format="`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)"):
    memref: Result[Annotated[MemRefType, EffectKind.ALLOCATE]]
    dynamicSizes: Operands[IndexType]
    symbolOperands: Operands[IndexType]
    alignment: Attr[Alignment | None] = ext.attribute(default=None, kw_only=True)

    def with_attributes_of(self, other: "AllocLike") -> Self:
        """Takes the discardable attributes of the allocation that it replaces. One may say who frees the buffer."""
        for name, attribute in other.discardable_attributes.items():
            self.attributes[name] = attribute
        return self

    def verify_signature(self) -> None:
        type, given = self.memref.type, len(self.symbolOperands)
        verify_dynamic_sizes(self, type, len(self.dynamicSizes))
        if given != (symbols := type.affine_map.n_symbols):
            raise self.error(
                f"symbol operand count does not equal memref symbol count: expected {symbols}, got {given}"
            )


class AllocOp(AllocLike, name="alloc"):
    """Allocates a buffer on the heap."""


class AllocaOp(AllocLike, ext.PromotableAllocationOpInterface, name="alloca"):
    """Allocates a buffer that lives until control leaves the closest allocation scope."""

    def effects(self) -> list[ext.Effect]:
        return [ext.Effect(EffectKind.ALLOCATE, self.memref, STACK)]

    def verify_invariants(self) -> None:
        parent = self.parent
        while parent is not None and not parent.has_trait(ext.AutomaticAllocationScope):
            parent = parent.parent
        if parent is None:
            raise self.error("requires an ancestor op with AutomaticAllocationScope trait")

    def promotable_slots(self) -> Sequence[ext.MemorySlot]:
        type = self.memref.type
        return [ext.MemorySlot(self.memref, type.element_type)] if all(size == 1 for size in type.shape) else []

    def default_value(self, slot: ext.MemorySlot) -> Value:
        return PoisonOp(slot.element_type, loc=self.location).result


class ReallocOp(
    ext.Operation,
    dialect=MemRef,
    name="realloc",
    format="$source (`(` $dynamicResultSize^ `)`)? attr-dict `:` type($source) `to` type($result)",
):
    """Frees a buffer of one dimension, and gives one of another size that starts with the same elements."""

    result: Result[Annotated[_Flat, EffectKind.ALLOCATE]]
    source: Operand[Annotated[_Flat, EffectKind.FREE]]
    dynamicResultSize: OptionalOperand[IndexType] = ext.operand(default=None, kw_only=True)
    alignment: Attr[Alignment | None] = ext.attribute(default=None, kw_only=True)

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        for noun, type in (("source", source), ("result", result)):
            if not has_identity_layout(type):
                raise self.error(f"unsupported layout for {noun} memref type '{type}'", prefix=False)
        verify_same_memory_space(self, source, result, "source memref", "result")
        verify_same_element_type(self, source, result, "source memref", "result")
        if result.has_static_shape != (self.dynamicResultSize is None):
            problem = "unnecessary" if result.has_static_shape else "missing"
            raise self.error(f"{problem} dimension operand for result type '{result}'", prefix=False)


class DeallocOp(ext.Operation, dialect=MemRef, name="dealloc", format="$memref attr-dict `:` type($memref)"):
    """Frees a buffer on the heap."""

    memref: Operand[Annotated[BaseMemRefType, EffectKind.FREE]]

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)


class AllocaScopeReturnOp(
    ext.Operation,
    dialect=MemRef,
    name="alloca_scope.return",
    traits=[ext.HasParent("memref.alloca_scope"), ext.Pure, ext.ReturnLike],
    format="attr-dict ($results^ `:` type($results))?",
):
    """Ends an `alloca_scope`, and gives its results."""

    results_: Operands[Type]


class AllocaScopeOp(
    ext.Operation,
    ext.RegionBranchOpInterface,
    dialect=MemRef,
    name="alloca_scope",
    traits=[
        ext.AutomaticAllocationScope,
        ext.ImplicitTerminator(AllocaScopeReturnOp),
        ext.RecursiveMemoryEffects,
        ext.NoRegionArguments,
    ],
):
    """Runs its region once, and then frees the stack allocations made in it."""

    results_: Results[Type]
    bodyRegion: Region = ext.region(blocks=1)

    def successor_regions(self, source: Region | None) -> Sequence[ext.RegionSuccessor]:
        return [ext.RegionSuccessor(self.bodyRegion) if source is None else ext.RegionSuccessor(None, self.results)]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.types += parser.parse_optional_arrow_types()
        state.regions.append(parser.parse_region())
        cls.complete_region(state.regions[0], state.location)
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        types = self.results.types
        printer.write(f"  -> ({printer.list_text(types)}) " if types else "  ")
        printer.print_region(self.bodyRegion, entry_arguments=False, terminators=bool(types))
        printer.print_attribute_dict(dict(self.attributes.items()))
