"""The parallel loop."""

import itertools
from collections.abc import Sequence
from typing import Annotated

from dialect_affine.bound_maps import BoundMap, Inputs
from dialect_affine.composition import composed, improved
from dialect_affine.dialect import Loop
from dialect_affine.scopes import verify_dims_and_symbols
from dialect_affine.structures import Yielding
from dialect_affine.syntax import print_body, resolve_indices
from dialect_arith import AtomicRMWKind
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, Results
from dialecta.ir import (
    AffineMap,
    AffineMapAttr,
    ArrayAttr,
    Attribute,
    Block,
    BlockArgument,
    Context,
    DenseElementsAttr,
    DenseIntElementsAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    RankedTensorType,
    Region,
    StringAttr,
    Type,
)

_i32, _i64 = ext.signless(32), ext.scalar_attr(ext.signless(64))
_KINDS = {kind.name: kind for kind in AtomicRMWKind}


def _group_sizes(sizes: Sequence[int], context: Context) -> Attribute:
    return DenseElementsAttr.from_words(
        RankedTensorType.get([len(sizes)], IntegerType.get_signless(32, context)), sizes
    )


def _integers(values: Sequence[int], context: Context) -> ArrayAttr:
    return ArrayAttr.get([IntegerAttr.get(IntegerType.get_signless(64, context), value) for value in values], context)


_groups = ext.Constraint(
    "32-bit signless integer elements attribute",
    lambda sizes: (
        isinstance(sizes, DenseIntElementsAttr) and _i32(sizes.type.element_type) and sizes.type.num_elements < 1 << 31
    ),
    convert=_group_sizes,
)
_kind = ext.Constraint("reduction", lambda kind: _i64(kind) and 0 <= kind.value < len(_KINDS), convert=_i64.convert)


def _can_reduce(kind: AtomicRMWKind, type: Type) -> bool:
    if isinstance(type, IntegerType):
        comparisons = ("maxs", "mins") if type.is_signed else ("maxu", "minu") if type.is_unsigned else ()
        return kind.name in ("assign", "addi", "muli", "andi", "ori", *comparisons)
    arithmetic = ("addf", "mulf", "maximumf", "minimumf") if isinstance(type, FloatType) else ()
    return kind.name in ("assign", *arithmetic)


def _parse_bounds(parser: ext.OpParser, keyword: str) -> tuple[BoundMap, list[int]]:
    """`(%i, max(0, %j))`: all the expressions, and how many belong to each dimension."""

    def group() -> BoundMap:
        map, operands = parser.parse_affine_map_of_operands("()" if parser.accept(keyword) else "")
        return BoundMap(map, resolve_indices(parser, operands))

    groups = parser.parse_list(group, "()")
    if not groups:
        return BoundMap(AffineMap.get_empty(parser.context), []), []
    map, operands = BoundMap.concatenate(groups)
    inputs = Inputs(map, merges=True)
    merged = inputs.bind(map.results, [inputs.add(value, at >= map.n_dims) for at, value in enumerate(operands)])
    return merged, [group.map.n_results for group in groups]


def _print_bounds(printer: ext.OpPrinter, groups: Sequence[BoundMap], keyword: str) -> None:
    texts = [printer.capture(printer.print_affine_map_of_operands, *group) for group in groups]
    pairs = zip(texts, groups, strict=True)
    printer.write(
        f"({', '.join([text if group.map.n_results == 1 else f'{keyword}({text})' for text, group in pairs])})"
    )


def _parse_reduction(parser: ext.OpParser) -> AtomicRMWKind:
    start, name = parser.position, parser.parse_attribute_of(StringAttr)
    if name.value not in _KINDS:
        raise parser.error(f"invalid reduction value: {name}", start)
    return _KINDS[name.value]


def _grouped(bound: BoundMap, sizes: DenseIntElementsAttr) -> list[BoundMap]:
    results, edges = bound.map.results, itertools.accumulate(sizes, initial=0)
    return [bound.with_results(results[start:stop]) for start, stop in itertools.pairwise(edges)]


class AffineParallelOp(Yielding, Loop, name="parallel", traits=[ext.AutomaticAllocationScope]):
    """Runs its body for every point of a box, in any order, and reduces what the body yields."""

    results_: Results[Type]
    reductions: Attr[Annotated[ArrayAttr, ext.array_of(_kind, "Reduction ops")]]
    lowerBoundsMap: Attr[AffineMapAttr]
    lowerBoundsGroups: Attr[Annotated[DenseIntElementsAttr, _groups]]
    upperBoundsMap: Attr[AffineMapAttr]
    upperBoundsGroups: Attr[Annotated[DenseIntElementsAttr, _groups]]
    steps: Attr[ext.I64ArrayAttr]
    mapOperands: Operands[IndexType]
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
    def step_sizes(self) -> list[int]:
        return [IntegerAttr(step).value for step in self.steps]

    @property
    def reduction_kinds(self) -> list[AtomicRMWKind]:
        return [AtomicRMWKind(IntegerAttr(kind).value) for kind in self.reductions]

    def _bounds(self) -> tuple[BoundMap, BoundMap]:
        lower, upper, operands = self.lowerBoundsMap.value, self.upperBoundsMap.value, ext.as_values(self.operands)
        return BoundMap(lower, operands[: lower.n_inputs]), BoundMap(upper, operands[lower.n_inputs :])

    def is_speculatable(self) -> bool:
        return all(bound.is_always_defined for bound in self._bounds())

    @property
    def lower_bounds(self) -> list[BoundMap]:
        """For each dimension, the expressions whose maximum it starts at."""
        return _grouped(self._bounds()[0], self.lowerBoundsGroups)

    @property
    def upper_bounds(self) -> list[BoundMap]:
        """For each dimension, the expressions whose minimum it stops before."""
        return _grouped(self._bounds()[1], self.upperBoundsGroups)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        counters, context = parser.parse_arguments("()"), parser.context
        parser.expect("=")
        lower, lower_groups = _parse_bounds(parser, "max")
        parser.expect("to")
        upper, upper_groups = _parse_bounds(parser, "min")
        steps: list[int] | None = [1] * len(counters)
        if parser.accept("step"):
            steps = BoundMap(parser.parse_affine_map_of_operands("()")[0], []).constants
        if steps is None:
            raise parser.error("steps must be constant integers", state.position)
        kinds = []
        if parser.accept("reduce"):
            parser.expect("(")
            kinds = parser.parse_list(lambda: _parse_reduction(parser))
            parser.expect(")")
        state.operands, state.types = lower.operands + upper.operands, parser.parse_optional_arrow_types()
        for counter in counters:
            counter.type = IndexType.get(context)
        state.regions = [parser.parse_region(counters)]
        cls.complete_region(state.regions[0], state.location)
        state.attributes = {
            **parser.parse_attribute_dict(),
            "lowerBoundsMap": AffineMapAttr.get(lower.map),
            "lowerBoundsGroups": _group_sizes(lower_groups, context),
            "upperBoundsMap": AffineMapAttr.get(upper.map),
            "upperBoundsGroups": _group_sizes(upper_groups, context),
            "steps": _integers(steps, context),
            "reductions": _integers([kind.value for kind in kinds], context),
        }

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(f" ({printer.names(self.body.arguments)}) = ")
        _print_bounds(printer, self.lower_bounds, "max")
        printer.write(" to ")
        _print_bounds(printer, self.upper_bounds, "min")
        if any(step != 1 for step in self.step_sizes):
            printer.write(f" step ({', '.join(map(str, self.step_sizes))})")
        if self.results:
            kinds = ", ".join([f'"{kind.name}"' for kind in self.reduction_kinds])
            printer.write(f" reduce ({kinds}) -> ({printer.list_text(self.results.types)})")
        print_body(printer, self, self.region)
        printer.print_attribute_dict(self.discardable_attributes)

    def verify_invariants(self) -> None:
        counters, lowers, uppers = self.body.arguments, self.lowerBoundsGroups, self.upperBoundsGroups
        if not len(counters) == len(lowers) == len(uppers) == len(self.steps):
            raise self.error(
                f"the number of region arguments ({len(counters)}) and the number of map groups for lower "
                f"({len(lowers)}) and upper bound ({len(uppers)}), and the number of steps ({len(self.steps)}) "
                "must all match"
            )
        bounds = self._bounds()
        for side, sizes, bound in zip(("lower", "upper"), (lowers, uppers), bounds, strict=True):
            if min(sizes, default=1) <= 0:
                raise self.error(f"expected {side} bound map to have at least one result")
            if sum(sizes) != bound.map.n_results:
                raise self.error(f"expected {side} bounds map to have {sum(sizes)} results")
            if len(bound.operands) != bound.map.n_inputs:
                raise self.error(f"expected as many {side} bound operands as the map has inputs")
        if len(self.reductions) != len(self.results):
            raise self.error("a reduction must be specified for each output")
        if not all(map(_can_reduce, self.reduction_kinds, self.results.types)):
            raise self.error("result type cannot match reduction attribute")
        if not all(isinstance(counter.type, IndexType) for counter in counters):
            raise self.error("expected the induction variables to have 'index' type")
        for bound in bounds:
            verify_dims_and_symbols(self, bound.operands, bound.map.n_dims)

    def fold(self) -> ext.Folded:
        bounds = self._bounds()
        lower, upper = [improved(bound, composed) for bound in bounds]
        if (lower, upper) == bounds:
            return None
        self.lowerBoundsMap, self.upperBoundsMap, self.mapOperands = (
            lower.map,
            upper.map,
            lower.operands + upper.operands,
        )
        return True
