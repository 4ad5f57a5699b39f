"""The parallel loop whose iterations each write a part of shared tensors."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from dialect_scf.dialect import SCF, StructuredOp, add_block, assignments_text, parse_body, set_types
from dialect_shaping import DestinationStyleOpInterface, ParallelCombiningOpInterface
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operands, RegionSuccessor, ValueLike
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    Block,
    BlockArgument,
    BlockArgumentList,
    DenseI32ArrayAttr,
    DenseI64ArrayAttr,
    IndexType,
    InsertionPoint,
    Location,
    Operation,
    RankedTensorType,
    Region,
    Value,
)

_STATIC_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")


def _is_mapping(array: ArrayAttr) -> bool:
    """Only a dialect's own attribute can name a processing unit."""
    return all(str(item).startswith("#") for item in array)


Mapping = Annotated[ArrayAttr, ext.Constraint("Device Mapping array attribute", _is_mapping)]


class _Bounds(ext.DynamicIndexList):
    brackets = "()"


class InParallelOp(
    ext.Operation,
    dialect=SCF,
    name="forall.in_parallel",
    traits=[
        ext.Pure,
        ext.IsTerminator,
        ext.HasParent("scf.forall"),
        ext.GraphRegions,
        ext.NoTerminator,
        ext.SingleBlock,
    ],
):
    """Ends an iteration of `scf.forall`, with the ops that write its part of each shared tensor."""

    region: Region = ext.region(blocks=1)

    def __init__(self, loc: Location | None = None, ip: ext.Where = None) -> None:
        self.build(loc=loc, ip=ip)
        self.region.blocks.append()

    @property
    def body(self) -> Block:
        return self.region.entry

    @ext.for_users
    def block(self) -> Block:
        """The body, as in upstream's bindings. `operation.block` is the block around this op."""
        return self.body

    def verify_invariants(self) -> None:
        loop = self.parent_of_type(ForallOp)
        for op in self.body:
            combiner = ParallelCombiningOpInterface.of(op)
            if combiner is None:
                raise self.error("expected only ParallelCombiningOpInterface ops")
            if loop is None or not all(value in loop.inner_iter_args for value in combiner.updated_destinations):
                raise op.error("may only insert into an output block argument")

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        parse_body(cls, parser, state)
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(" ")
        printer.print_region(self.region, entry_arguments=False, terminators=False)
        printer.print_attribute_dict(self.discardable_attributes)


class ForallOp(
    StructuredOp,
    ext.LoopLikeOpInterface,
    ext.RegionBranchOpInterface,
    DestinationStyleOpInterface,
    name="forall",
    traits=[ext.AutomaticAllocationScope, ext.ImplicitTerminator(InParallelOp)],
):
    """Runs its body for each point of a grid, in any order, and gives the shared tensors that they all wrote to."""

    dynamicLowerBound: Operands[IndexType]
    dynamicUpperBound: Operands[IndexType]
    dynamicStep: Operands[IndexType]
    staticLowerBound: Attr[DenseI64ArrayAttr]
    staticUpperBound: Attr[DenseI64ArrayAttr]
    staticStep: Attr[DenseI64ArrayAttr]
    outputs: Operands[RankedTensorType]
    mapping: Attr[Mapping | None] = ext.attribute(default=None, kw_only=True)
    region: Region = ext.region(blocks=1)

    def __init__(
        self,
        lower_bounds: Iterable[ValueLike | int],
        upper_bounds: Iterable[ValueLike | int],
        steps: Iterable[ValueLike | int],
        shared_outs: Iterable[ValueLike] | Operation | None = None,
        *,
        mapping: Attribute | Sequence[Attribute] | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """The body is left empty; `terminator()` ends it."""
        static, dynamic = zip(*map(ext.split_indices, (lower_bounds, upper_bounds, steps)), strict=True)
        if len(set(map(len, static))) != 1:
            raise ValueError("there must be as many lower bounds as upper bounds and steps")
        outputs = [] if shared_outs is None else ext.as_values(shared_outs)
        types = [output.type for output in outputs]
        self.build(types, *dynamic, *static, outputs, mapping=mapping, loc=loc, ip=ip)
        add_block(self.region, [*[IndexType.get(self.context)] * self.rank, *types], loc)

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def rank(self) -> int:
        return len(self.staticLowerBound)

    @property
    def induction_variables(self) -> BlockArgumentList:
        return BlockArgumentList(self.body.arguments[: self.rank])

    @property
    def inner_iter_args(self) -> BlockArgumentList:
        return BlockArgumentList(self.body.arguments[self.rank :])

    def terminator(self) -> InParallelOp:
        """The op that ends the body, which is added if it is not there yet."""
        last = self.body.last_op
        return last if isinstance(last, InParallelOp) else InParallelOp(self.location, InsertionPoint(self.body))

    @property
    def init_positions(self) -> range:
        return range(len(self.operands) - len(self.outputs), len(self.operands))

    @property
    def is_parallel(self) -> bool:
        return True

    @property
    def loop_induction_variables(self) -> Sequence[BlockArgument]:
        return self.induction_variables

    @property
    def loop_bounds(self) -> Sequence[tuple[Index, Index, Index]]:
        lower, upper, steps = (ext.merge_indices(static, dynamic) for static, dynamic in self._bound_lists())
        return list(zip(lower, upper, steps, strict=True))

    def _bound_lists(self) -> list[tuple[list[int], Sequence[Value]]]:
        return [
            (list(self.staticLowerBound), self.dynamicLowerBound),
            (list(self.staticUpperBound), self.dynamicUpperBound),
            (list(self.staticStep), self.dynamicStep),
        ]

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        # The shared tensors are updated in place, so no edge passes them on unchanged.
        return [RegionSuccessor(self.region), RegionSuccessor(None)]

    def verify_invariants(self) -> None:
        rank, outputs, types = self.rank, self.outputs.types, self.body.arguments.types
        if len(self.results) != len(outputs):
            raise self.error(f"produces {len(self.results)} results, but has only {len(outputs)} outputs")
        if len(types) != rank + len(outputs):
            raise self.error(f"region expects {rank} arguments")
        for index, type in enumerate(types[:rank]):
            if not isinstance(type, IndexType):
                raise self.error(f"expects {index}-th block argument to be an index")
        for index, (type, output) in enumerate(zip(types[rank:], outputs, strict=True)):
            if type != output:
                raise self.error(f"type mismatch between {index}-th output and corresponding block argument")
        units = [item for item in self.mapping or () if not str(item).startswith("#gpu.mask<")]
        if units and len(units) != rank:
            raise self.error("mapping attribute size must match op rank")
        if len(self.mapping or ()) > len(units) + 1:
            raise self.error("'mapping' supports at most one device masking attribute")
        for noun, (static, dynamic) in zip(("lower bound", "upper bound", "step"), self._bound_lists(), strict=True):
            ext.verify_index_list(self, noun, rank, static, dynamic)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        counters, index = parser.parse_arguments("()"), IndexType.get(parser.context)
        bounds: list[tuple[list[ext.UnresolvedOperand], list[int]]] = []
        if parser.accept("in"):
            bounds = [([], [0] * len(counters)), _Bounds.parse(parser), ([], [1] * len(counters))]
        else:
            for separator in ("=", "to", "step"):
                parser.expect(separator)
                bounds.append(_Bounds.parse(parser))
        for name, (dynamic, static) in zip(_STATIC_BOUNDS, bounds, strict=True):
            state.operands += parser.resolve_all(dynamic, index)
            state.attributes[name] = DenseI64ArrayAttr.get(static, parser.context)
        position, shared = parser.position, list[ext.Argument]()
        if parser.accept("shared_outs"):
            if not parser.peek("("):
                parser.expect("(")
            shared, outputs = parser.parse_assignments()
            state.types = parser.parse_optional_arrow_types()
            state.operands += parser.resolve_all(outputs, state.types, position)
        sizes = [*[len(dynamic) for dynamic, _ in bounds], len(shared)]
        set_types(counters + shared, [*[index] * len(counters), *state.types])
        parse_body(cls, parser, state, counters + shared)
        state.attributes.update(parser.parse_attribute_dict())
        state.attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get(sizes, parser.context)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        known = [(ext.constant_index(lower), ext.constant_index(step)) for lower, _, step in self.loop_bounds]
        is_normalized = all(pair == (0, 1) for pair in known)
        printer.write(f" ({printer.names(self.induction_variables)})")
        separators = ("", " in ", "") if is_normalized else (" = ", " to ", " step ")
        for separator, (static, dynamic) in zip(separators, self._bound_lists(), strict=True):
            if separator:
                printer.write(separator)
                _Bounds.print(printer, self, dynamic, static)
        if self.outputs:
            types = printer.list_text(self.results.types)
            printer.write(f" shared_outs{assignments_text(printer, self.inner_iter_args, self.outputs)} -> ({types})")
        printer.write(" ")
        printer.print_region(self.region, entry_arguments=False, terminators=bool(self.results))
        printer.print_attribute_dict(dict(self.attributes.items()), ("operandSegmentSizes", *_STATIC_BOUNDS))
