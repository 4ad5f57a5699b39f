"""What every structured op is: a loop nest, a map from its indices to each operand, and a body for one point."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from dialect_linalg.dialect import Linalg
from dialect_linalg.enums import IteratorType
from dialect_linalg.indexing import element_of, evaluate, loop_sources, plain_loops, shape_of
from dialect_linalg.values import size_of, sizes_of
from dialect_shaping import DestinationStyleOpInterface, ReifyRankedShapedTypeOpInterface, index_value
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Effect, EffectKind, Operands, Result
from dialecta.ir import (
    DYNAMIC,
    AffineDimExpr,
    AffineMap,
    BaseMemRefType,
    Block,
    IndexType,
    IntegerAttr,
    RankedTensorType,
    ShapedType,
    Type,
)

AnyShaped = Annotated[ShapedType, ext.shaped_of(ext.any_type)]
AnyRankedTensor = Annotated[RankedTensorType, ext.ranked_tensor_of(ext.any_type)]


class StructuredOp(
    ext.Operation,
    DestinationStyleOpInterface,
    ReifyRankedShapedTypeOpInterface,
    dialect=Linalg,
    traits=[ext.ImplicitTerminator("linalg.yield"), ext.RecursiveMemoryEffects, ext.RecursivelySpeculatable],
):
    """Upstream's `LinalgOp`. The operands are the inputs, then the outputs; the body has an argument for each."""

    def maps(self) -> list[AffineMap]:
        """For each operand, the element that an iteration touches."""
        raise NotImplementedError

    def iterators(self) -> list[IteratorType]:
        """The kind of each loop, outermost first."""
        raise NotImplementedError

    @property
    def init_positions(self) -> range:
        count = len(self.operands)
        return range(count - 1, count)

    @property
    def body(self) -> Block:
        return self.regions[0].entry

    def static_loop_sizes(self) -> list[int]:
        """The size of each loop as the operands' types give it, which may be `DYNAMIC`."""
        operands, sources = self.operands, loop_sources(self.maps())
        return [shape_of(operands[sources[loop][0]].type)[sources[loop][1]] for loop in sorted(sources)]

    def loop_sizes(self) -> list[ext.Index]:
        """Builds the size of each loop."""
        sizes = [sizes_of(operand) for operand in self.operands]
        return [sizes[operand][dimension] for _, (operand, dimension) in sorted(loop_sources(self.maps()).items())]

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        """A size comes from an input where it can, so that the outputs may become unused."""
        operands, maps = self.operands, self.maps()
        sources = loop_sources(maps)

        def size(position: int, dimension: int, static: int) -> ext.Index:
            if isinstance(loop := maps[position].results[dimension], AffineDimExpr):
                position, dimension = sources[loop.position]
            return index_value(size_of(operands[position], dimension)) if static == DYNAMIC else static

        return [
            [size(position, *pair) for pair in enumerate(shape_of(operands[position].type))]
            for position in self.init_positions
        ]

    def index_ops(self) -> list["IndexOp"]:
        """The `linalg.index` ops directly in the body."""
        return [op for op in self.body.operations if isinstance(op, IndexOp)]

    def reads_operand(self, position: int) -> bool:
        """Whether the body uses the element of this operand."""
        return self.body.arguments[position].has_uses

    def effects(self) -> Iterator[Effect]:
        inits = self.init_positions
        for position, value in enumerate(self.operands):
            if isinstance(value.type, BaseMemRefType):
                if position not in inits or self.reads_operand(position):
                    yield Effect(EffectKind.READ, value)
                if position in inits:
                    yield Effect(EffectKind.WRITE, value)

    def is_speculatable(self) -> bool:
        """Dynamic sizes may turn out to disagree."""
        return self.has_pure_tensor_semantics and all(DYNAMIC not in shape_of(type) for type in self.operands.types)

    def verify_signature(self) -> None:
        types = self.operands.types
        for position in self.init_positions:
            if not ShapedType(types[position]).has_rank:
                raise self.error(f"expected that operand #{position} has a rank")
        if len(self.results) > len(self.init_positions):
            raise self.error(f"expected at most {len(self.init_positions)} results, but found {len(self.results)}")
        self.verify_definition()
        maps, shapes = self.maps(), [shape_of(type) for type in types]
        key = (StructuredOp, *maps, len(self.iterators()), *map(len, shapes))
        sources, loops = self.context.cached(key, lambda: self._verify_maps(maps, shapes))
        sizes = [shapes[operand][dimension] for operand, dimension in sources]
        if DYNAMIC not in sizes:
            for position, shape in enumerate(shapes):
                if [sizes[loop] for loop in loops[position]] != shape:
                    self._verify_bounds(position, maps[position], shape, sizes)
        if types and not (self.has_pure_tensor_semantics or self.has_pure_buffer_semantics):
            raise self.error("expected to have pure tensor or buffer semantics")

    def verify_definition(self) -> None:
        """Checks the attributes and types that `maps` and `iterators` rely on."""

    def _verify_maps(
        self, maps: Sequence[AffineMap], shapes: Sequence[Sequence[int]]
    ) -> tuple[list[tuple[int, int]], list[list[int]]]:
        """Returns the operand and dimension that give each loop its size, and the plain loops of each map."""
        if len(maps) != len(shapes):
            raise self.error(
                f"expected the number of indexing_map ({len(maps)}) "
                f"to be equal to the number of input/output operands ({len(shapes)})"
            )
        for position, (map, shape) in enumerate(zip(maps, shapes, strict=True)):
            if map.n_symbols:
                raise self.error(f"unexpected symbols in indexing_map #{position}")
            if map.n_results != len(shape):
                raise self.error(
                    f"expected operand #{position} rank ({len(shape)}) "
                    f"to match the result rank of indexing_map ({map.n_results})"
                )
        dim_count, loop_count = max([map.n_dims for map in maps], default=0), len(self.iterators())
        if len(loop_sources(maps)) != dim_count:
            joined = AffineMap.get(dim_count, 0, [expr for map in maps for expr in map.results], self.context)
            raise self.error(f"invalid indexing maps are non-invertible: ({joined})")
        for position, map in enumerate(maps):
            if map.n_dims != loop_count:
                raise self.error(
                    f"expected indexing_map #{position} to have {loop_count} dim(s) to match the number of loops"
                )
        if loop_count != dim_count:
            raise self.error("expected the shape-to-loops map to be non-null")
        return [source for _, source in sorted(loop_sources(maps).items())], [plain_loops(map) for map in maps]

    def _verify_bounds(self, position: int, map: AffineMap, shape: Sequence[int], sizes: Sequence[int]) -> None:
        """The first and the last iteration must stay inside the operand."""
        firsts, lasts = evaluate(map, [0] * len(sizes)), evaluate(map, [size - 1 for size in sizes])
        for dimension, (expr, size, first, last) in enumerate(zip(map.results, shape, firsts, lasts, strict=True)):
            if size in (DYNAMIC, 0) or first is None or last is None:
                continue
            if min(first, last) < 0:
                raise self.error(f"unexpected result less than 0 at expression #{dimension} in {map}")
            needed, is_exact = max(first, last) + 1, isinstance(expr, AffineDimExpr)
            if needed > size or (is_exact and needed != size):
                raise self.error(
                    f"inferred input/output operand #{position} has shape's dimension #{dimension} to be "
                    f"{'' if is_exact else 'greater than or equal to '}{needed}, but found {size}"
                )

    @ext.once_per_outline
    def verify_region_invariants(self) -> None:
        if not self.regions[0].has_one_block:
            raise self.error("expects to have 1 region with 1 block")
        arguments, operands = self.body.arguments, self.operands
        if len(arguments) != len(operands):
            raise self.error(
                "expected as many non-induction variable region arguments as the number of input/output operands"
            )
        for argument, operand in zip(arguments, operands, strict=True):
            if argument.type != element_of(operand.type):
                raise self.error(
                    f"expected type of bb argument #{argument.arg_number} ('{argument.type}') to match element or "
                    f"self type of the corresponding operand ('{element_of(operand.type)}')"
                )


class YieldOp(
    ext.Operation,
    dialect=Linalg,
    name="yield",
    traits=[ext.Pure, ext.ReturnLike, ext.IsTerminator],
):
    """Ends a body with the new element of each output."""

    prints_from_signature = True
    values: Operands[Type]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        start, values = parser.position, parser.parse_operands()
        state.attributes = parser.parse_attribute_dict()
        state.operands = parser.resolve_all(values, parser.parse_colon_types(), start) if values else []

    def print_custom(self, printer: ext.OpPrinter) -> None:
        values = self.values
        printer.write(f" {printer.names(values)}" if values else "")
        printer.print_attribute_dict(self.discardable_attributes)
        printer.write(f" : {printer.list_text(values.types)}" if values else "")

    @ext.once_per_outline
    def verify_invariants(self) -> None:
        parent = StructuredOp.of(self.parent)
        if parent is None:
            raise self.error("expected parent op with LinalgOp interface")
        inits = parent.dps_inits
        if len(self.values) != len(inits):
            raise self.error(
                f"expected number of yield values ({len(self.values)}) to match the number of inits / outs operands "
                f"of the enclosing LinalgOp ({len(inits)})"
            )
        for number, (value, init) in enumerate(zip(self.values, inits, strict=True), 1):
            if value.type != element_of(init.type):
                raise self.error(
                    f"type of yield operand {number} ('{value.type}') doesn't match the element type "
                    f"of the enclosing linalg.generic op ('{element_of(init.type)}')"
                )


class IndexOp(
    ext.Operation, dialect=Linalg, name="index", traits=[ext.Pure], format="$dim attr-dict `:` type($result)"
):
    """The current index in one loop of the structured op around it."""

    dim: Attr[Annotated[IntegerAttr, ext.scalar_attr(ext.signless(64)) & ext.at_least(0)]]
    result: Result[Annotated[IndexType, ext.index]] = ext.result(infer_type=True)

    @ext.once_per_outline
    def verify_invariants(self) -> None:
        parent = StructuredOp.of(self.parent)
        if parent is None:
            raise self.error("expected parent op with LinalgOp interface")
        if self.dim.value >= (count := len(parent.iterators())):
            raise self.error(
                f"expected dim ({self.dim.value}) to be lower than the number of loops ({count}) "
                "of the enclosing LinalgOp"
            )

    def fold(self) -> ext.Folded:
        """The index in a loop of one iteration is 0."""
        parent = StructuredOp.of(self.parent)
        if parent is not None and parent.static_loop_sizes()[self.dim.value] == 1:
            return IntegerAttr.get(self.result.type, 0)
        return None
