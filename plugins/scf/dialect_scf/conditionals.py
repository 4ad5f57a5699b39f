"""The ops that run one of their regions once."""

from collections.abc import Callable, Iterable, Sequence

from dialect_arith import XOrIOp
from dialect_scf.dialect import StructuredOp, YieldOp, parse_body
from dialect_scf.trip_counts import known_integer
from dialecta.dialects import ext
from dialecta.dialects.ext import I1, Attr, Folded, Operand, RegionSuccessor, ValueLike
from dialecta.ir import (
    Block,
    DenseI64ArrayAttr,
    IndexType,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    Location,
    Region,
    Type,
    UnitAttr,
    Value,
)


def negation_of(condition: Value) -> Value | None:
    """x, if the condition is x ^ true."""
    owner = condition.owner
    return owner.lhs if isinstance(owner, XOrIOp) and known_integer(owner.rhs) else None


def _is_negated_forever(condition: Value) -> bool:
    """In a graph region, negations may form a cycle."""
    seen, value = {condition}, negation_of(condition)
    while value is not None and value not in seen:
        seen.add(value)
        value = negation_of(value)
    return value is not None


class IfOp(
    StructuredOp,
    ext.RegionBranchOpInterface,
    name="if",
    traits=[ext.ImplicitTerminator(YieldOp), ext.RecursivelySpeculatable, ext.NoRegionArguments],
):
    """Runs its first region if the condition holds, and otherwise its second, which may be empty."""

    condition: Operand[I1]
    thenRegion: Region = ext.region(blocks=1)
    elseRegion: Region = ext.region(blocks=range(2))

    def __init__(
        self,
        cond: ValueLike,
        results_: Iterable[Type] | None = None,
        *,
        has_else: bool = False,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """The blocks are left empty, without terminators."""
        self.build(results_, cond, loc=loc, ip=ip)
        self.thenRegion.blocks.append()
        if has_else:
            self.elseRegion.blocks.append()

    @property
    def then_block(self) -> Block:
        return self.thenRegion.entry

    @property
    def else_block(self) -> Block | None:
        return None if self.elseRegion.is_empty else self.elseRegion.entry

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        if source is not None:
            return [RegionSuccessor(None, self.results)]
        return [RegionSuccessor(None if region.is_empty else region) for region in self.regions]

    def entry_successors(self, constants: ext.Constants) -> Sequence[RegionSuccessor]:
        condition, successors = constants[0], self.successor_regions(None)
        return [successors[not condition.value]] if isinstance(condition, IntegerAttr) else successors

    def fold(self) -> Folded:
        """if (!c) a else b → if (c) b else a"""
        condition = negation_of(self.condition)
        if condition is None or self.elseRegion.is_empty or _is_negated_forever(self.condition):
            return None
        first, second = self.thenRegion.entry, self.elseRegion.entry
        first.append_to(self.elseRegion)
        second.append_to(self.thenRegion)
        self.condition = condition
        return True

    def verify_invariants(self) -> None:
        if self.elseRegion.is_empty and self.results:
            raise self.error("must have an else block if defining values")

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.operands = [parser.resolve(parser.parse_operand(), IntegerType.get_signless(1, parser.context))]
        state.types = parser.parse_optional_arrow_types()
        parse_body(cls, parser, state)
        if parser.accept("else"):
            parse_body(cls, parser, state)
        else:
            state.regions.append(Region(parser.context))
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        types = self.results.types
        printer.write(f" {printer.name(self.condition)} " + (f"-> ({printer.list_text(types)}) " if types else ""))
        printer.print_region(self.thenRegion, terminators=bool(types))
        if not self.elseRegion.is_empty:
            printer.write(" else ")
            printer.print_region(self.elseRegion, terminators=bool(types))
        printer.print_attribute_dict(self.discardable_attributes)


class Cases(ext.Directive):
    """`case 4 { ... }`, one to a line."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[DenseI64ArrayAttr, list[Region]]:
        values, regions = [], []
        while parser.accept("case"):
            values.append(parser.parse_integer())
            regions.append(parser.parse_region())
        return DenseI64ArrayAttr.get(values, parser.context), regions

    @staticmethod
    def print(printer: ext.OpPrinter, op: "IndexSwitchOp", values: Iterable[int], regions: Sequence[Region]) -> None:
        for value, region in zip(values, regions, strict=True):
            printer.print_newline()
            printer.write(f"case {value} ")
            printer.print_region(region, entry_arguments=False)


class IndexSwitchOp(
    StructuredOp,
    ext.RegionBranchOpInterface,
    name="index_switch",
    traits=[ext.ImplicitTerminator(YieldOp)],
    directives=[Cases],
    format="""
        $arg attr-dict (`->` type($results)^)? custom<Cases>($cases, $caseRegions) `\\n` `` `default` $defaultRegion
    """,
):
    """Runs the region of the case that equals its operand, or the default one."""

    arg: Operand[IndexType]
    cases: Attr[DenseI64ArrayAttr]
    defaultRegion: Region = ext.region(blocks=1)
    caseRegions: Sequence[Region] = ext.region(blocks=1)

    def __init__(
        self,
        results: Iterable[Type],
        arg: ValueLike,
        cases: Iterable[int],
        case_body_builder: Callable[["IndexSwitchOp", int, int], object] | None = None,
        default_body_builder: Callable[["IndexSwitchOp"], object] | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """The callbacks fill the blocks. That for a case is given its number and its value."""
        values = list(cases)
        self.build(results, arg, values, len(values), loc=loc, ip=ip)
        for region in self.regions:
            region.blocks.append()
        if default_body_builder is not None:
            with InsertionPoint(self.default_block):
                default_body_builder(self)
        if case_body_builder is not None:
            for index, value in enumerate(values):
                with InsertionPoint(self.case_block(index)):
                    case_body_builder(self, index, value)

    @property
    def default_region(self) -> Region:
        return self.defaultRegion

    @property
    def default_block(self) -> Block:
        return self.defaultRegion.entry

    @property
    def case_regions(self) -> Sequence[Region]:
        return self.caseRegions

    @property
    def case_blocks(self) -> Sequence[Block]:
        return [region.entry for region in self.caseRegions]

    def case_region(self, i: int) -> Region:
        return self.regions[i + 1 if i >= 0 else i]

    def case_block(self, i: int) -> Block:
        return self.case_region(i).entry

    def region_for(self, value: int) -> Region:
        """The region that runs when the argument has this value."""
        values = list(self.cases)
        return self.case_region(values.index(value)) if value in values else self.defaultRegion

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        if source is not None:
            return [RegionSuccessor(None, self.results)]
        return [RegionSuccessor(region, region.entry.arguments) for region in self.regions]

    def entry_successors(self, constants: ext.Constants) -> Sequence[RegionSuccessor]:
        if isinstance(value := constants[0], IntegerAttr):
            return [RegionSuccessor(self.region_for(value.signed))]
        return self.successor_regions(None)

    def verify_invariants(self) -> None:
        if len(self.cases) != len(self.caseRegions):
            raise self.error(f"has {len(self.caseRegions)} case regions but {len(self.cases)} case values")
        seen = set()
        for value in self.cases:
            if value in seen:
                raise self.error(f"has duplicate case value: {value}")
            seen.add(value)
        self._verify_yield(self.default_block, "default region")
        for index, block in enumerate(self.case_blocks):
            self._verify_yield(block, f"case region #{index}")

    def _verify_yield(self, block: Block, name: str) -> None:
        last, types = block.operations[-1], self.results.types
        if not isinstance(last, YieldOp):
            raise self.error(f"expected region to end with scf.yield, but got {last.OPERATION_NAME}")
        if len(last.operands) != len(types):
            raise self.error(
                f"expected each region to return {len(types)} values, but {name} returns {len(last.operands)}"
            ).note("see yield operation here", last.location)
        for index, (expected, found) in enumerate(zip(types, last.operands.types, strict=True)):
            if expected != found:
                error = self.error(f"expected result #{index} of each region to be '{expected}'")
                raise error.note(f"{name} returns '{found}' here", last.location)


class ExecuteRegionOp(StructuredOp, ext.RegionBranchOpInterface, name="execute_region"):
    """Runs its region, which may have many blocks, where only one block is allowed."""

    no_inline: Attr[bool] = ext.attribute(default=False, kw_only=True)
    region: Region = ext.region()

    def __init__(
        self,
        result: Iterable[Type],
        *,
        no_inline: bool | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """The region is left without blocks."""
        self.build(result, no_inline=no_inline, loc=loc, ip=ip)

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        return [RegionSuccessor(self.region) if source is None else RegionSuccessor(None, self.results)]

    def verify_invariants(self) -> None:
        if self.region.is_empty:
            raise self.error("region needs to have at least one block")
        if self.region.entry.arguments:
            raise self.error("region cannot have any arguments")

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.types = parser.parse_optional_arrow_types()
        if parser.accept("no_inline"):
            state.attributes["no_inline"] = UnitAttr.get(parser.context)
        state.regions.append(parser.parse_region())
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print_optional_arrow_types(self.results.types)
        printer.write(" no_inline " if self.no_inline else " ")
        printer.print_region(self.region)
        printer.print_attribute_dict(self.discardable_attributes)
