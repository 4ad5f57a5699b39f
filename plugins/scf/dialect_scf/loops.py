"""The sequential loops."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from dialect_scf.dialect import SCF, StructuredOp, YieldOp, add_block, assignments_text, parse_body, set_types
from dialect_scf.trip_counts import known_integer, trip_count
from dialecta.dialects import ext
from dialecta.dialects.ext import I1, Attr, Operand, Operands, RegionSuccessor, Same, ValueLike
from dialecta.ir import (
    Block,
    BlockArgument,
    BlockArgumentList,
    FunctionType,
    IndexType,
    IntegerAttr,
    Location,
    Operation,
    Region,
    Type,
    UnitAttr,
    Value,
)

Bound = Annotated[Type, ext.signless_int_or_index, Same("T")]


class ForOp(
    StructuredOp,
    ext.LoopLikeOpInterface,
    ext.RegionBranchOpInterface,
    name="for",
    traits=[ext.AutomaticAllocationScope, ext.ImplicitTerminator(YieldOp), ext.RecursivelySpeculatable],
):
    """Counts from a lower bound up to an upper one, and carries values from each iteration to the next."""

    prints_from_signature = True

    lowerBound: Operand[Bound]
    upperBound: Operand[Bound]
    step: Operand[Bound]
    initArgs: Operands[Type]
    unsignedCmp: Attr[bool] = ext.attribute(default=False, kw_only=True)
    region: Region = ext.region(blocks=1)

    def __init__(
        self,
        lower_bound: ValueLike,
        upper_bound: ValueLike,
        step: ValueLike,
        iter_args: Iterable[ValueLike] | Operation | None = None,
        *,
        unsigned_cmp: bool = False,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """The body is left empty, without a terminator."""
        inits = [] if iter_args is None else ext.as_values(iter_args)
        types = [value.type for value in inits]
        self.build(types, lower_bound, upper_bound, step, inits, unsignedCmp=unsigned_cmp, loc=loc, ip=ip)
        add_block(self.region, [self.lowerBound.type, *types], loc)

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def induction_variable(self) -> BlockArgument:
        return self.body.arguments[0]

    @property
    def inner_iter_args(self) -> BlockArgumentList:
        return BlockArgumentList(self.body.arguments[1:])

    @property
    def static_trip_count(self) -> int | None:
        return trip_count(self.lowerBound, self.upperBound, self.step, unsigned=self.unsignedCmp)

    @property
    def loop_induction_variables(self) -> Sequence[BlockArgument]:
        return [self.induction_variable]

    @property
    def loop_bounds(self) -> Sequence[tuple[Value, Value, Value]]:
        return [(self.lowerBound, self.upperBound, self.step)]

    @ext.once_per_outline
    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        return [RegionSuccessor(self.region, self.inner_iter_args), RegionSuccessor(None, self.results)]

    def entry_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        return self.initArgs

    def is_speculatable(self) -> bool:
        # With any other step the counter may wrap around and never reach the bound.
        return known_integer(self.step) == 1

    def verify_signature(self) -> None:
        if len(self.initArgs) != len(self.results):
            raise self.error("mismatch in number of loop-carried values and defined values")

    @ext.once_per_outline
    def verify_invariants(self) -> None:
        arguments, inits, last = self.body.arguments, self.initArgs.types, self.body.last_op
        carried = arguments.types[1:]
        # An empty yield, or any other terminator, is reported once the body has been verified.
        yielded = last.operands.types if isinstance(last, YieldOp) and last.operands else carried
        if len(arguments) != len(inits) + 1:
            raise self.error(f"different number of inits and region iter_args: {len(inits)} != {len(arguments) - 1}")
        if len(carried) != len(yielded):
            raise self.error(
                f"different number of region iter_args and yielded values: {len(carried)} != {len(yielded)}"
            )
        for left_name, lefts, right_name, rights in (
            ("init", inits, "region iter_arg", carried),
            ("region iter_arg", carried, "yielded value", yielded),
            ("region iter_arg", carried, "loop result", self.results.types),
        ):
            for index, (left, right) in enumerate(zip(lefts, rights, strict=True)):
                if left != right:
                    raise self.error(
                        f"{index}-th {left_name} and {index}-th {right_name} have different type: '{left}' != '{right}'"
                    )
        if arguments[0].type != self.lowerBound.type:
            raise self.error("expected induction variable to be same type as bounds and step")

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        if parser.accept("unsigned"):
            state.attributes["unsignedCmp"] = UnitAttr.get(parser.context)
        arguments, bounds, inits = [ext.Argument(parser.parse_operand())], [], list[ext.UnresolvedOperand]()
        for separator in ("=", "to", "step"):
            parser.expect(separator)
            bounds.append(parser.parse_operand())
        if parser.accept("iter_args"):
            if not parser.peek("("):
                parser.expect("(")
            carried, inits = parser.parse_assignments()
            arguments += carried
            parser.expect("->")
            state.types = parser.parse_result_types()
        if len(inits) != len(state.types):
            raise parser.error("mismatch in number of loop-carried values and defined values", state.position)
        type = parser.parse_type() if parser.accept(":") else IndexType.get(parser.context)
        set_types(arguments, [type, *state.types])
        parse_body(cls, parser, state, arguments)
        state.operands = parser.resolve_all(bounds, type) + parser.resolve_all(inits, state.types)
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        (lower, upper, step, *inits), (counter, *carried), name = self.operands, self.body.arguments, printer.name
        printer.write(
            f"{' unsigned' * self.unsignedCmp} {name(counter)} = {name(lower)} to {name(upper)} step {name(step)} "
        )
        if inits:
            types = printer.list_text(self.results.types)
            printer.write(f"iter_args{assignments_text(printer, carried, inits)} -> ({types}) ")
        if not isinstance(counter.type, IndexType):
            printer.print(" : ", counter.type, " ")
        printer.print_region(self.region, entry_arguments=False, terminators=bool(inits))
        printer.print_attribute_dict(self.discardable_attributes)


class ConditionOp(
    ext.Operation,
    ext.RegionBranchTerminatorOpInterface,
    dialect=SCF,
    name="condition",
    traits=[ext.HasParent("scf.while"), ext.Pure, ext.IsTerminator],
    format="`(` $condition `)` attr-dict ($args^ `:` type($args))?",
):
    """Passes values to the second region of an `scf.while` if its condition holds, and otherwise out of the loop."""

    condition: Operand[I1]
    args: Operands[Type]

    def passed_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        return self.args

    def known_successors(self, constants: ext.Constants) -> Sequence[RegionSuccessor] | None:
        condition, loop = constants[0], self.block.owner
        if not isinstance(condition, IntegerAttr) or not isinstance(loop, WhileOp):
            return None
        leave, stay = loop.successor_regions(loop.before)
        return [stay if condition.value else leave]


class WhileOp(
    StructuredOp, ext.LoopLikeOpInterface, ext.RegionBranchOpInterface, name="while", traits=[ext.SingleBlock]
):
    """Runs its two regions in turn, until the first ends with a false condition."""

    inits: Operands[Type]
    before: Region = ext.region(blocks=1)
    after: Region = ext.region(blocks=1)

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        if source is self.before:
            return [RegionSuccessor(None, self.results), RegionSuccessor(self.after, self.after.entry.arguments)]
        return [RegionSuccessor(self.before, self.before.entry.arguments)]

    def entry_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        return self.inits

    def verify_invariants(self) -> None:
        for name, region, kind in (("before", self.before, ConditionOp), ("after", self.after, YieldOp)):
            last = region.entry.last_op
            if not isinstance(last, kind):
                error = self.error(f"expects the '{name}' region to terminate with '{kind.OPERATION_NAME}'")
                raise error if last is None else error.note("terminator here", last.operation.location)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        arguments, inits = parser.parse_assignments()
        position = parser.position
        parser.expect(":")
        type = parser.parse_type_of(FunctionType)
        if len(type.inputs) != len(inits):
            raise parser.error(
                f"expected as many input types as operands (expected {len(inits)} got {len(type.inputs)})", position
            )
        state.operands, state.types = parser.resolve_all(inits, type.inputs), list(type.results)
        set_types(arguments, type.inputs)
        state.regions.append(parser.parse_region(arguments))
        parser.expect("do")
        state.regions.append(parser.parse_region())
        state.attributes.update(parser.parse_attribute_dict_with_keyword())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        if self.inits:
            printer.write(" " + assignments_text(printer, self.before.entry.arguments, self.inits))
        printer.write(" : ")
        printer.print_functional_type(self)
        printer.write(" ")
        printer.print_region(self.before, entry_arguments=False)
        printer.write(" do ")
        printer.print_region(self.after)
        printer.print_attribute_dict(self.discardable_attributes, keyword=True)
