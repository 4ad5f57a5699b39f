"""Branches, loops, tuples, and the end of a region."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from dialect_stablehlo.base import SIGNATURE, HloOp, reported
from dialect_stablehlo.constraints import (
    AnyValue,
    BarrierValue,
    BoolTensor,
    CarriedValue,
    IntTensor,
    TensorOrToken,
    Tuple,
    TupleMember,
)
from dialect_stablehlo.shapes import all_types_fit, check_axis, members, require, tensor, types_text
from dialecta.dialects import ext
from dialecta.dialects.ext import (
    Attr,
    Operand,
    Operands,
    OperationState,
    OpParser,
    OpPrinter,
    Region,
    Result,
    Results,
    UnresolvedOperand,
)
from dialecta.ir import BlockArgument, IntegerType, Operation, TupleType, Type, Value


class ReturnOp(
    HloOp, name="return", traits=[ext.Pure, ext.IsTerminator], format="$results attr-dict (`:` type($results)^)?"
):
    """Gives the results of a region."""

    results_: Operands[AnyValue]


class RegionOp(HloOp, traits=[ext.RecursiveMemoryEffects]):
    """An op whose regions are one block each, and end in `stablehlo.return`."""


def returned_types(region: Region) -> list[Type]:
    last = region.entry.last_op
    if not isinstance(last, ReturnOp):
        raise ValueError("expects regions to end with 'stablehlo.return'")
    return list(last.operands.types)


def check_returns_predicate(name: str, region: Region) -> None:
    types = returned_types(region)
    if types != [tensor([], IntegerType.get_signless(1, region.context))]:
        raise ValueError(f"{name} must return a zero-ranked tensor of i1 but got {types_text(types) or 'nothing'}")


class _Branching(RegionOp):
    results_: Results[TensorOrToken]

    @reported
    def verify_region_invariants(self) -> None:
        require(self.regions, "expect at least one branch")
        for index, branch in enumerate(self.regions):
            count = len(branch.entry.arguments)
            require(not count, f"branch {index} must have 0 arguments, but found {count}")
            self.check_results(returned_types(branch))


class IfOp(_Branching, name="if"):
    """Runs one of two regions."""

    pred: Operand[BoolTensor]
    true_branch: Region = ext.region(blocks=1)
    false_branch: Region = ext.region(blocks=1)

    def verify_signature(self) -> None:
        if self.pred.type.rank:
            raise self.error(f"operand should be rank 0 tensor but got rank {self.pred.type.rank}")


class CaseOp(_Branching, name="case"):
    """Runs the region with the given index, or the last one if there is no such region."""

    index: Operand[IntTensor]
    branches: Sequence[Region] = ext.region(blocks=1)

    def verify_signature(self) -> None:
        if self.index.type is not tensor([], IntegerType.get_signless(32, self.context)):
            raise self.error(f"operand should be a rank 0 tensor of i32 but got '{self.index.type}'")


class WhileOp(RegionOp, name="while"):
    """Runs `body` on the values that it carries, for as long as `cond` holds of them."""

    results_: Results[CarriedValue]
    operand: Operands[CarriedValue]
    cond: Region = ext.region(blocks=1)
    body: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        carried = self.operands.types
        for what, types in (
            ("condition block arguments", self.cond.entry.arguments.types),
            ("body block arguments", self.body.entry.arguments.types),
            ("body block return types", returned_types(self.body)),
        ):
            if not all_types_fit(carried, types):
                raise ValueError(
                    f"expect operands to be compatible with {what} but got {types_text(carried)} vs {types_text(types)}"
                )
        check_returns_predicate("the condition block", self.cond)
        self.check_results(carried)

    def argument_names(self, region: Region) -> Mapping[BlockArgument, str]:
        return {} if region.is_empty else dict.fromkeys(region.entry.arguments, "iterArg")

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        if not parser.peek("("):
            parser.expect("(")
        arguments, operands = parser.parse_assignments()
        start = parser.position
        state.types = parser.parse_colon_types() if operands else []
        state.operands = parser.resolve_all(operands, state.types, start)
        state.attributes = parser.parse_attribute_dict_with_keyword()
        for argument, type in zip(arguments, state.types, strict=True):
            argument.type = type
        for keyword in ("cond", "do"):
            parser.expect(keyword)
            state.regions.append(parser.parse_region(arguments))

    def print_custom(self, printer: OpPrinter) -> None:
        pairs = zip(self.body.entry.arguments, self.operands, strict=True)
        printer.write(f"({', '.join([f'{printer.name(inner)} = {printer.name(outer)}' for inner, outer in pairs])})")
        if self.operands:
            printer.write(" : " + printer.list_text(self.operands.types))
        printer.print_attribute_dict(self.discardable_attributes, keyword=True)
        printer.print_newline()
        printer.write("cond ")
        printer.print_region(self.cond, entry_arguments=False)
        printer.write(" do ")
        printer.print_region(self.body, entry_arguments=False)


class Passed(ext.Directive):
    """Operands whose types are also the results', or `()`."""

    @staticmethod
    def parse(parser: OpParser) -> tuple[list[UnresolvedOperand], list[Type], list[Type]]:
        if parser.accept("("):
            parser.expect(")")
            return [], [], []
        operands, types = parser.parse_operands(), parser.parse_colon_types()
        return operands, types, types

    @staticmethod
    def print(printer: OpPrinter, op: Operation, values: Sequence[Value], *types: Sequence[Type]) -> None:
        printer.write(f" {printer.names(values)} : {printer.list_text(types[0])}" if values else "()")


class OptimizationBarrierOp(
    HloOp,
    name="optimization_barrier",
    traits=[ext.Pure],
    format="attr-dict `` custom<Passed>($operand, type($operand), type($result))",
    directives=[Passed],
):
    """Passes values on, and keeps the compiler from moving work across it."""

    operand: Operands[BarrierValue]
    result: Results[BarrierValue] = ext.result(infer_type=True)  # type: ignore[assignment]

    def infer_result_types(self) -> Sequence[Type]:
        return self.operands.types

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        return inferred == actual


class TupleOp(HloOp, name="tuple", traits=[ext.Pure], format="$val attr-dict `:` type($result)"):
    """Makes a tuple."""

    val: Operands[Annotated[TupleMember, ext.TypeFrom("result", members, "the operands are the tuple's members")]]
    result: Result[TupleType] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [TupleType.get_tuple(self.operands.types, self.context)]


class GetTupleElementOp(
    HloOp, name="get_tuple_element", traits=[ext.Pure], format="$operand `[` $index `]`" + SIGNATURE
):
    """Takes one member of a tuple."""

    operand: Operand[Tuple]
    index: Attr[ext.I32Attr]
    result: Result[TupleMember] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        type = TupleType(self.operand.type)
        check_axis("index", self.index.value, type.num_types)
        return [type.get_type(self.index.value)]
