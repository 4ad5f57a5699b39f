"""The sequential loop."""

import math
from collections.abc import Sequence
from typing import Any

from dialect_affine.bound_maps import BoundMap, constant_of
from dialect_affine.composition import composed, improved
from dialect_affine.dialect import Loop, Range
from dialect_affine.ranges import without_redundant_results
from dialect_affine.scopes import verify_dims_and_symbols
from dialect_affine.structures import Yielding
from dialect_affine.syntax import parse_inputs_of, print_body, print_dims_and_symbols, resolve_indices
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, RegionSuccessor, Results
from dialecta.ir import (
    AffineExpr,
    AffineMap,
    AffineMapAttr,
    AffineSymbolExpr,
    Attribute,
    Block,
    BlockArgument,
    Context,
    DenseI32ArrayAttr,
    IndexType,
    IntegerAttr,
    Location,
    Operation,
    Region,
    Type,
    Value,
)

Bound = int | ext.ValueLike | AffineMap


def _single_constant(map: AffineMap) -> int | None:
    return constant_of(map.results[0]) if map.n_results == 1 else None


@ext.memoized
def _is_number(map: AffineMap) -> bool:
    return not map.n_inputs and _single_constant(map) is not None


def _given_bound(side: str, bound: Bound, operands: Any, context: Context | None) -> BoundMap:
    values = ext.as_values(operands or ())
    if isinstance(bound, Value | Operation | tuple):
        if values:
            raise ValueError(
                f"Either a concrete {side} bound or an AffineMap in combination with {side} bound operands, "
                "but not both, is supported."
            )
        if isinstance(bound, Operation) and len(bound.results) > 1:
            raise ValueError(f"Only a single concrete value is supported for {side} bound.")
        value = ext.as_value(bound)
        return BoundMap(AffineMap.get_identity(1, value.context), [value])
    map = AffineMap.get_constant(bound, context) if isinstance(bound, int) else bound
    if not isinstance(map, AffineMap):
        raise ValueError(f"{side} bound must be int | ResultValueT | AffineMap.")
    if len(values) != map.n_inputs:
        raise ValueError(
            f"Wrong number of {side} bound operands passed to AffineForOp; Expected {map.n_inputs}, got {len(values)}."
        )
    return BoundMap(map, values)


def _parse_bound(parser: ext.OpParser, state: ext.OperationState, side: str, keyword: str) -> BoundMap:
    has_keyword, context = parser.accept(keyword), parser.context
    if operands := parser.parse_operands():
        if len(operands) > 1:
            raise parser.error("expected only one loop bound operand", state.position)
        return BoundMap(AffineMap.get(0, 1, [AffineExpr.get_symbol(0, context)]), resolve_indices(parser, operands))
    start, given = parser.position, parser.parse_attribute(IndexType.get(context))
    if isinstance(given, IntegerAttr):
        return BoundMap(AffineMap.get_constant(given.signed, context), [])
    if not isinstance(given, AffineMapAttr):
        raise parser.error("expected valid affine map representation for loop bounds", state.position)
    bound = BoundMap(given.value, parse_inputs_of(parser, state, given.value))
    if bound.map.n_results > 1 and not has_keyword:
        raise parser.error(f"{side} loop bound affine map with multiple results requires '{keyword}' prefix", start)
    return bound


def _print_bound(printer: ext.OpPrinter, attribute: AffineMapAttr, operands: Sequence[Value], keyword: str) -> None:
    map = attribute.value
    if not map.n_inputs and (value := _single_constant(map)) is not None:
        printer.write(str(value))
    elif (map.n_dims, map.n_symbols, map.n_results) == (0, 1, 1) and isinstance(map.results[0], AffineSymbolExpr):
        printer.print(operands[0])
    else:
        printer.print(f"{keyword} " if map.n_results != 1 else "", attribute)
        print_dims_and_symbols(printer, operands, map.n_dims)


def _simplified_bound(bound: BoundMap, *, is_lower: bool) -> BoundMap:
    if _is_number(bound.map):
        return bound
    if _single_constant(bound.map) is None and (values := bound.folded().constants):
        return BoundMap(AffineMap.get_constant((max if is_lower else min)(values), bound.map.context), [])
    if is_lower:
        simpler = without_redundant_results(composed(bound).canonicalized(), is_max=True)
    else:
        simpler = composed(without_redundant_results(bound, is_max=False)).canonicalized()
    return simpler.with_results(dict.fromkeys(simpler.map.results))


class _ValidBounds(ext.OpTrait):
    """The loop's only check that depends on more than its outline."""

    def verify_regions(self, op: Any) -> None:
        if op.operands:
            verify_dims_and_symbols(op, op.lowerBoundOperands, op.lowerBoundMap.value.n_dims)
            verify_dims_and_symbols(op, op.upperBoundOperands, op.upperBoundMap.value.n_dims)


class AffineForOp(
    Yielding, Loop, ext.RegionBranchOpInterface, name="for", traits=[ext.AutomaticAllocationScope, _ValidBounds]
):
    """Counts from the greatest result of one map up to the least of another, and may carry values along."""

    prints_from_signature = True

    results_: Results[Type]
    lowerBoundOperands: Operands[IndexType]
    upperBoundOperands: Operands[IndexType]
    inits: Operands[Type]
    lowerBoundMap: Attr[AffineMapAttr]
    upperBoundMap: Attr[AffineMapAttr]
    step: Attr[ext.IndexAttr]
    region: Region = ext.region(blocks=1)

    def __init__(
        self,
        lower_bound: Bound,
        upper_bound: Bound,
        step: int | Attribute | None = None,
        iter_args: Sequence[ext.ValueLike] | Operation | None = None,
        *,
        lower_bound_operands: Sequence[ext.ValueLike] | Operation | None = None,
        upper_bound_operands: Sequence[ext.ValueLike] | Operation | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """A bound is a number, a value, or a map with its operands. The body is empty, and needs a terminator."""
        context = None if loc is None else loc.context
        lower = _given_bound("lower", lower_bound, lower_bound_operands, context)
        upper = _given_bound("upper", upper_bound, upper_bound_operands, context)
        inits = ext.as_values(iter_args or ())
        types, step = [init.type for init in inits], 1 if step is None else step
        self.build(types, lower.operands, upper.operands, inits, lower.map, upper.map, step, loc=loc, ip=ip)
        arguments = [IndexType.get(self.context), *types]
        Block.create_at_start(self.region, arguments, [self.location] * len(arguments))

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def induction_variable(self) -> BlockArgument:
        return self.body.arguments[0]

    @property
    def inner_iter_args(self) -> Sequence[BlockArgument]:
        return self.body.arguments[1:]

    @property
    def lower_bound(self) -> BoundMap:
        return BoundMap.of(self.lowerBoundMap.value, self.lowerBoundOperands)

    @property
    def upper_bound(self) -> BoundMap:
        return BoundMap.of(self.upperBoundMap.value, self.upperBoundOperands)

    @property
    def trip_count(self) -> int | None:
        """How often the body runs, if both bounds are constants."""
        lower, upper = _single_constant(self.lowerBoundMap.value), _single_constant(self.upperBoundMap.value)
        if lower is None or upper is None or self.step.value <= 0:
            return None
        return max(-((lower - upper) // self.step.value), 0)

    def induction_range(self) -> Range:
        step, starts = self.step.value, self.lowerBoundMap.value
        if step <= 0:
            return Range()
        lower, upper = _single_constant(starts), _single_constant(self.upperBoundMap.value)
        last = None if upper is None else upper - 1
        if lower is not None and last is not None:
            last = lower + ext.divide_toward_zero(last - lower, step) * step
        return Range(lower, last, math.gcd(step, *[start.largest_known_divisor for start in starts.results]))

    @property
    def loop_induction_variables(self) -> Sequence[BlockArgument]:
        return self.body.arguments[:1]

    @property
    def loop_bounds(self) -> Sequence[tuple[ext.Index, ext.Index, ext.Index]] | None:
        lower, upper = _single_constant(self.lowerBoundMap.value), _single_constant(self.upperBoundMap.value)
        return None if lower is None or upper is None else [(lower, upper, self.step.value)]

    def is_speculatable(self) -> bool:
        # A longer step may wrap around past the upper bound, and never end.
        return self.step.value == 1 and self.lower_bound.is_always_defined and self.upper_bound.is_always_defined

    @ext.once_per_outline
    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        body, out = RegionSuccessor(self.region, self.inner_iter_args), RegionSuccessor(None, self.results)
        trips = self.trip_count
        if trips is not None and source is None:
            return [body if trips else out]
        return [] if trips == 0 else [out] if trips == 1 else [body, out]

    def entry_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        return self.inits

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        counter, index = parser.parse_argument(), IndexType.get(parser.context)
        parser.expect("=")
        lower = _parse_bound(parser, state, "lower", "max")
        parser.expect("to", " between bounds")
        upper, step = _parse_bound(parser, state, "upper", "min"), IntegerAttr.get(index, 1)
        if parser.accept("step"):
            start, step = parser.position, parser.parse_attribute_of(IntegerAttr, index)
            if step.signed < 0:
                raise parser.error("expected step to be representable as a positive signed integer", start)
        carried: list[ext.Argument] = []
        inits: list[Value] = []
        if parser.accept("iter_args"):
            if not parser.peek("("):
                parser.expect("(")
            carried, operands = parser.parse_assignments()
            parser.expect("->")
            state.types = parser.parse_result_types()
            inits = [parser.resolve(operand, type) for operand, type in zip(operands, state.types, strict=False)]
        if len(carried) != len(state.types):
            raise parser.error("mismatch between the number of loop-carried values and results", state.position)
        for argument, type in zip([counter, *carried], [index, *state.types], strict=True):
            argument.type = type
        state.regions = [parser.parse_region([counter, *carried])]
        cls.complete_region(state.regions[0], state.location)
        groups = (lower.operands, upper.operands, inits)
        state.operands = [value for group in groups for value in group]
        state.attributes = {
            **parser.parse_attribute_dict(),
            "lowerBoundMap": AffineMapAttr.get(lower.map),
            "upperBoundMap": AffineMapAttr.get(upper.map),
            "step": step,
            "operandSegmentSizes": DenseI32ArrayAttr.get(map(len, groups), parser.context),
        }

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(" ")
        printer.print_argument(self.induction_variable, with_type=False)
        printer.write(" = ")
        _print_bound(printer, self.lowerBoundMap, self.lowerBoundOperands, "max")
        printer.write(" to ")
        _print_bound(printer, self.upperBoundMap, self.upperBoundOperands, "min")
        if self.step.value != 1:
            printer.write(f" step {self.step.value}")
        if self.inits:
            pairs = zip(self.inner_iter_args, self.inits, strict=True)
            assignments = ", ".join([f"{printer.name(argument)} = {printer.name(init)}" for argument, init in pairs])
            printer.write(f" iter_args({assignments}) -> ({printer.list_text(self.results.types)})")
        print_body(printer, self, self.region)
        printer.print_attribute_dict(self.discardable_attributes)

    @ext.once_per_outline
    def verify_region_invariants(self) -> None:
        arguments = self.body.arguments
        if not arguments or not isinstance(arguments[0].type, IndexType):
            raise self.error("expected body to have a single index argument for the induction variable")
        bounds = {"lower": self.lower_bound, "upper": self.upper_bound}
        for side, (map, operands) in bounds.items():
            if not map.n_results:
                raise self.error(f"expected {side} bound map to have at least one result")
            if len(operands) != map.n_inputs:
                raise self.error(f"expected as many {side} bound operands as the map has inputs")
        if len(self.inits) != len(self.results):
            raise self.error("mismatch between the number of loop-carried values and results")
        if len(arguments) != len(self.results) + 1:
            raise self.error("mismatch between the number of basic block args and results")

    def fold(self) -> ext.Folded:
        lower, upper = self.lowerBoundMap, self.upperBoundMap
        # Numbers are the usual case, and a loop is folded again after each change inside it.
        if not _is_number(lower.value):
            simpler = improved(self.lower_bound, lambda bound: _simplified_bound(bound, is_lower=True))
            if simpler.map is not lower.value:
                self.lowerBoundMap, self.lowerBoundOperands = simpler
        if not _is_number(upper.value):
            simpler = improved(self.upper_bound, lambda bound: _simplified_bound(bound, is_lower=False))
            if simpler.map is not upper.value:
                self.upperBoundMap, self.upperBoundOperands = simpler
        known = self._known_results() if self.results else None
        return known or (lower, upper) != (self.lowerBoundMap, self.upperBoundMap) or None

    def _known_results(self) -> list[Value] | None:
        """The results of a loop that never runs, or whose body only yields."""
        trips, end = self.trip_count, self.body.terminator
        if trips == 0:
            return list(self.inits)
        yielded, carried = list(end.operands), self.inner_iter_args
        if end.previous_op is not None or self.induction_variable in yielded:
            return None
        initial: dict[Value, Value] = dict(zip(carried, self.inits, strict=True))
        changed = [value for value, argument in zip(yielded, carried, strict=True) if value is not argument]
        if (changed and trips is None) or (trips != 1 and any(value in initial for value in changed)):
            return None
        return [initial.get(value, value) for value in yielded]
