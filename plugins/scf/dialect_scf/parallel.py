"""The parallel loop with reductions."""

from collections.abc import Sequence

from dialect_scf.dialect import SCF, StructuredOp, parse_body, set_types
from dialect_scf.trip_counts import known_integer
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Operands, RegionSuccessor
from dialecta.ir import Block, BlockArgument, DenseI32ArrayAttr, IndexType, Region, Type, Value


class ReduceReturnOp(
    ext.Operation,
    dialect=SCF,
    name="reduce.return",
    traits=[ext.HasParent("scf.reduce"), ext.Pure, ext.IsTerminator],
    format="$result attr-dict `:` type($result)",
):
    """Gives the combination of the two arguments of a reduction."""

    result: Operand[Type]  # type: ignore[assignment]

    def verify_invariants(self) -> None:
        arguments = self.block.arguments
        if arguments and self.result.type != arguments[0].type:
            raise self.error(f"must have type '{arguments[0].type}' (the type of the reduction inputs)")


class ReduceOp(
    ext.Operation,
    ext.RegionBranchTerminatorOpInterface,
    dialect=SCF,
    name="reduce",
    traits=[ext.IsTerminator, ext.HasParent("scf.parallel"), ext.RecursiveMemoryEffects],
    format="(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
):
    """Ends an iteration of `scf.parallel`. Each region combines one operand with those of other iterations."""

    operands_: Operands[Type]
    reductions: Sequence[Region] = ext.region(blocks=1)

    def passed_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        return ()

    def verify_region_invariants(self) -> None:
        if len(self.regions) != len(self.operands):
            raise self.error(
                f"expects number of reduction regions: {len(self.regions)} "
                f"to be the same as number of reduction operands: {len(self.operands)}"
            )
        for index, (region, type) in enumerate(zip(self.regions, self.operands.types, strict=True)):
            if region.entry.arguments.types != [type, type]:
                raise self.error(f"expected two block arguments with type '{type}' in the {index}-th reduction region")
            if not isinstance(region.entry.last_op, ReduceReturnOp):
                raise self.error("reduction bodies must be terminated with an 'scf.reduce.return' op")


class ParallelOp(
    StructuredOp,
    ext.LoopLikeOpInterface,
    ext.RegionBranchOpInterface,
    name="parallel",
    traits=[ext.AutomaticAllocationScope, ext.ImplicitTerminator(ReduceOp)],
):
    """Runs its body for each point of a grid, in any order, and reduces values over all of them."""

    lowerBound: Operands[IndexType]
    upperBound: Operands[IndexType]
    step: Operands[IndexType]
    initVals: Operands[Type]
    region: Region = ext.region(blocks=1)

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def is_parallel(self) -> bool:
        return True

    @property
    def loop_induction_variables(self) -> Sequence[BlockArgument]:
        return self.body.arguments

    @property
    def loop_bounds(self) -> Sequence[tuple[Value, Value, Value]]:
        return list(zip(self.lowerBound, self.upperBound, self.step, strict=True))

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        return [RegionSuccessor(self.region), RegionSuccessor(None)]

    def verify_invariants(self) -> None:
        steps, counters, results = self.step, self.body.arguments, self.results
        if not steps:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        if not len(self.lowerBound) == len(self.upperBound) == len(steps):
            raise self.error("expects the same number of lower bounds, upper bounds and steps")
        if any(known is not None and known <= 0 for known in map(known_integer, steps)):
            raise self.error("constant step operand must be positive")
        if len(counters) != len(steps):
            raise self.error(
                f"expects the same number of induction variables: {len(counters)} "
                f"as bound and step values: {len(steps)}"
            )
        if not all(isinstance(type, IndexType) for type in counters.types):
            raise self.error("expects arguments for the induction variable to be of index type")
        reduce = self.body.operations[-1]
        if not isinstance(reduce, ReduceOp):
            error = self.error("expects body to terminate with 'scf.reduce'")
            raise error.note("terminator here", reduce.operation.location)
        for noun, count in (("reductions", len(reduce.regions)), ("initial values", len(self.initVals))):
            if count != len(results):
                raise self.error(
                    f"expects number of results: {len(results)} to be the same as number of {noun}: {count}"
                )
        for op, noun, values in (
            (reduce, "reduction operand", reduce.operands),
            (self, "initial value", self.initVals),
        ):
            for index, (found, expected) in enumerate(zip(values.types, results.types, strict=False)):
                if found != expected:
                    raise op.error(
                        f"expects type of {index}-th {noun}: '{found}' "
                        f"to be the same as the {index}-th result type: '{expected}'"
                    )

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        counters, index = parser.parse_arguments("()"), IndexType.get(parser.context)
        for separator in ("=", "to", "step"):
            parser.expect(separator)
            position, bounds = parser.position, parser.parse_operands("()")
            if len(bounds) != len(counters):
                raise parser.error(f"expected {len(counters)} operands", position)
            state.operands += parser.resolve_all(bounds, index)
        inits = parser.parse_operands("()") if parser.accept("init") else []
        state.types = parser.parse_optional_arrow_types()
        set_types(counters, [index] * len(counters))
        parse_body(cls, parser, state, counters)
        sizes = [len(counters)] * 3 + [len(inits)]
        state.attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get(sizes, parser.context)
        state.attributes.update(parser.parse_attribute_dict())
        state.operands += parser.resolve_all(inits, state.types, state.position)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        names = printer.names
        printer.write(f" ({names(self.body.arguments)}) = ({names(self.lowerBound)})")
        printer.write(f" to ({names(self.upperBound)}) step ({names(self.step)})")
        if self.initVals:
            printer.write(f" init ({names(self.initVals)})")
        printer.print_optional_arrow_types(self.results.types)
        printer.write(" ")
        printer.print_region(self.region, entry_arguments=False)
        printer.print_attribute_dict(self.discardable_attributes)
