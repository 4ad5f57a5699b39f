"""Copies between memrefs that run in the background."""

from collections.abc import Iterable
from typing import ClassVar

from dialect_affine.bound_maps import BoundMap
from dialect_affine.dialect import AffineOp
from dialect_affine.memory_ops import Subscript, print_subscript, skip_casts
from dialect_affine.scopes import is_valid_dim, scope_of
from dialect_affine.syntax import resolve_indices
from dialecta.dialects import ext
from dialecta.dialects.ext import Effect, EffectKind, Operands
from dialecta.ir import AffineMapAttr, IndexType, MemRefType, Type, Value


class Dma(AffineOp):
    """The operands are a memref and its indices for each role, then the sizes. `ROLE_map` is that role's map."""

    roles: ClassVar[dict[str, str]]
    size_counts: ClassVar[tuple[int, ...]]
    operands_: Operands[Type]

    def _positions(self) -> list[int]:
        """Where the operands of each role start, and then the sizes."""
        positions = [0]
        for role in self.roles:
            map = self.attributes.get(f"{role}_map")
            if not isinstance(map, AffineMapAttr):
                raise self.error(f"requires an affine map attribute '{role}_map'")
            positions.append(positions[-1] + 1 + map.value.n_inputs)
        return positions

    @property
    def subscripts(self) -> list[tuple[Value, BoundMap]]:
        """The memref of each role, and where in it the transfer starts."""
        starts, operands = self._positions(), ext.as_values(self.operands)
        maps = [AffineMapAttr(self.attributes[f"{role}_map"]).value for role in self.roles]
        return [
            (operands[at], BoundMap(map, operands[at + 1 : end]))
            for map, at, end in zip(maps, starts, starts[1:], strict=False)
        ]

    @property
    def sizes(self) -> list[Value]:
        """The number of elements, and then maybe the stride and the number of elements for each stride."""
        return self.operands[self._positions()[-1] :]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        subscripts = []
        for _ in cls.roles:
            subscripts.append(Subscript(parser))
            parser.expect(",")
        sizes = [parser.parse_operand()]
        if len(cls.size_counts) > 1 and parser.accept(","):
            sizes += parser.parse_operands()
        if len(sizes) not in cls.size_counts:
            raise parser.error("expected two stride related operands", state.position)
        types = parser.parse_colon_types() if len(subscripts) > 1 else [parser.parse_colon_type()]
        if len(types) != len(subscripts):
            raise parser.error("expected three types", state.position)
        for role, subscript, type in zip(cls.roles, subscripts, types, strict=True):
            state.operands += subscript.resolve(type)
            state.attributes[f"{role}_map"] = subscript.map
        state.operands += resolve_indices(parser, sizes)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        subscripts = self.subscripts
        for subscript in subscripts:
            print_subscript(printer, *subscript)
            printer.write(",")
        printer.write(f" {printer.names(self.sizes)} : {printer.list_text([memref.type for memref, _ in subscripts])}")

    def verify_invariants(self) -> None:
        if len(self.operands) - self._positions()[-1] not in self.size_counts:
            raise self.error("incorrect number of operands")
        subscripts, name = self.subscripts, self.OPERATION_NAME.removeprefix("affine.")
        for noun, (memref, _) in zip(self.roles.values(), subscripts, strict=True):
            if not isinstance(memref.type, MemRefType):
                raise self.error(f"expected {noun} to be of memref type")
        for role, (_, bound) in zip(self.roles, subscripts, strict=True):
            subject = f"{role} index" if len(subscripts) > 1 else "index"
            if not all(isinstance(index.type, IndexType) for index in bound.operands):
                raise self.error(f"{subject} to {name} must have 'index' type")
            if not all(is_valid_dim(index, scope_of(self)) for index in bound.operands):
                raise self.error(f"{subject} must be a valid dimension or symbol identifier")

    def fold(self) -> ext.Folded:
        return skip_casts(self, self._positions()[:-1])


class AffineDmaStartOp(Dma, name="dma_start"):
    """Starts to copy elements from one memref to another. An element of a third, the tag, stands for the copy."""

    roles: ClassVar = {"src": "DMA source", "dst": "DMA destination", "tag": "DMA tag"}
    size_counts = (1, 3)

    def effects(self) -> Iterable[Effect]:
        kinds = (EffectKind.READ, EffectKind.WRITE, EffectKind.READ)
        return [Effect(kind, memref) for kind, (memref, _) in zip(kinds, self.subscripts, strict=True)]


class AffineDmaWaitOp(Dma, name="dma_wait"):
    """Blocks until the copy that a tag stands for is done."""

    roles: ClassVar = {"tag": "DMA tag"}
    size_counts = (1,)
