"""The conditional."""

from collections.abc import Sequence

from dialect_affine.bound_maps import BoundMap
from dialect_affine.composition import composed, has_applied_operand
from dialect_affine.scopes import verify_dims_and_symbols
from dialect_affine.structures import Yielding
from dialect_affine.syntax import parse_inputs_of, print_body, print_dims_and_symbols
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, RegionSuccessor, Results
from dialecta.ir import AffineMap, Block, IntegerSet, IntegerSetAttr, Location, Operation, Region, Type


class AffineIfOp(Yielding, ext.RegionBranchOpInterface, name="if", traits=[ext.NoRegionArguments]):
    """Runs its first region if its operands are a point of an integer set, and otherwise its second."""

    results_: Results[Type]
    operands_: Operands[Type]
    condition: Attr[IntegerSetAttr]
    thenRegion: Region = ext.region(blocks=1)
    elseRegion: Region = ext.region()

    def __init__(
        self,
        cond: IntegerSet,
        results_: Sequence[Type] | None = None,
        *,
        cond_operands: Sequence[ext.ValueLike] | Operation | None = None,
        has_else: bool = False,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """The blocks are empty, and need terminators."""
        operands = ext.as_values(cond_operands or ())
        if len(operands) != cond.n_inputs:
            raise ValueError(f"expected {cond.n_inputs} condition operands, got {len(operands)}")
        self.build(results_ or (), operands, cond, loc=loc, ip=ip)
        for region in self.regions[: 1 + has_else]:
            region.blocks.append()

    @property
    def then_block(self) -> Block:
        return self.thenRegion.entry

    @property
    def else_block(self) -> Block | None:
        return None if self.elseRegion.is_empty else self.elseRegion.entry

    @property
    def bound_map(self) -> BoundMap:
        """The expressions that the constraints compare with zero."""
        set = self.condition.value
        map = AffineMap.get(set.n_dims, set.n_symbols, [constraint.expr for constraint in set.constraints])
        return BoundMap.of(map, self.operands)

    def is_speculatable(self) -> bool:
        return self.bound_map.is_always_defined

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        out = RegionSuccessor(None, self.results)
        if source is not None:
            return [out]
        return [RegionSuccessor(self.thenRegion), out if self.elseRegion.is_empty else RegionSuccessor(self.elseRegion)]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        condition = parser.parse_attribute_of(IntegerSetAttr)
        state.operands, state.types = (
            parse_inputs_of(parser, state, condition.value),
            parser.parse_optional_arrow_types(),
        )

        def branch() -> Region:
            region = parser.parse_region()
            cls.complete_region(region, state.location)
            return region

        state.regions = [branch(), branch() if parser.accept("else") else Region(parser.context)]
        state.attributes = {**parser.parse_attribute_dict(), "condition": condition}

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.condition)
        print_dims_and_symbols(printer, self.operands, self.condition.value.n_dims)
        printer.print_optional_arrow_types(self.results.types)
        print_body(printer, self, self.thenRegion)
        if not self.elseRegion.is_empty:
            printer.write(" else")
            print_body(printer, self, self.elseRegion)
        printer.print_attribute_dict(self.discardable_attributes)

    def verify_invariants(self) -> None:
        if len(self.operands) != self.condition.value.n_inputs:
            raise self.error("operand count and condition integer set dimension and symbol count must match")
        verify_dims_and_symbols(self, self.operands, self.condition.value.n_dims)

    def fold(self) -> ext.Folded:
        bound = self.bound_map
        map, operands = (composed(bound) if has_applied_operand(bound) else bound).canonicalized()
        if (map, operands) == bound:
            return None
        flags = [constraint.is_eq for constraint in self.condition.value.constraints]
        self.condition, self.operands_ = IntegerSet.get(map.n_dims, map.n_symbols, map.results, flags), operands
        return True
