"""Terminators that stay within a function."""

from collections.abc import Sequence
from typing import Any

from dialect_llvm.attributes.loops import LoopAnnotationAttr
from dialect_llvm.constraints import Compatible, Int, Pointer
from dialect_llvm.dialect import LLVM
from dialecta.dialects import ext
from dialecta.dialects.ext import I1, Attr, Operand, OperandGroups, Operands
from dialecta.ir import (
    Block,
    DenseElementsAttr,
    DenseI32ArrayAttr,
    DenseIntElementsAttr,
    IntegerType,
    ShapedType,
    Type,
    Value,
    VectorType,
)


class Branch(ext.Operation, ext.BranchOpInterface, dialect=LLVM, traits=[ext.IsTerminator]):
    def verify_signature(self) -> None:
        weights = self.attributes.get("branch_weights")
        if isinstance(weights, DenseI32ArrayAttr) and len(weights) and not any(weights.values):
            raise self.error("branch weights cannot all be zero", prefix=False)

    def verify_invariants(self) -> None:
        weights, count = self.attributes.get("branch_weights"), len(self.successors)
        if isinstance(weights, DenseI32ArrayAttr) and len(weights) not in (0, count):
            message = f"expects number of branch weights to match number of successors: {len(weights)} vs {count}"
            raise self.error(message, prefix=False)


class BrOp(
    Branch, name="br", traits=[ext.Pure], format="$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict"
):
    """Jumps to a block."""

    destOperands: Operands[Compatible]
    dest: Block
    loop_annotation: Attr[LoopAnnotationAttr | None] = ext.attribute(default=None)

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.destOperands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        self.destOperands = values


class CondBrOp(
    Branch,
    name="cond_br",
    traits=[ext.Pure],
    format="""
        $condition (`weights` `(` $branch_weights^ `)`)? `,`
        $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`
        $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict
    """,
):
    """Jumps to one of two blocks."""

    condition: Operand[I1]
    trueDestOperands: Operands[Compatible]
    falseDestOperands: Operands[Compatible]
    trueDest: Block
    falseDest: Block
    branch_weights: Attr[DenseI32ArrayAttr | None] = ext.attribute(default=None)
    loop_annotation: Attr[LoopAnnotationAttr | None] = ext.attribute(default=None)

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.falseDestOperands if index else self.trueDestOperands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        if index:
            self.falseDestOperands = values
        else:
            self.trueDestOperands = values


def _parse_target(parser: ext.OpParser) -> tuple[Block, list[ext.UnresolvedOperand], list[Type]]:
    block, operands, types = parser.parse_successor(), [], []
    if parser.accept("("):
        operands, types = parser.parse_operands(), parser.parse_colon_types()
        parser.expect(")")
    return block, operands, types


def _columns(targets: Sequence[Sequence[Any]]) -> list[list[Any]]:
    return [[parts[index] for parts in targets] for index in range(3)]


class Cases(ext.Directive):
    """`[42: ^bb1(%a : i32), 43: ^bb2]`, one to a line."""

    @staticmethod
    def parse(parser: ext.OpParser, type: Type) -> tuple[Any, ...]:
        values: list[int] = []

        def case() -> Sequence[Any]:
            values.append(parser.parse_integer(None))
            parser.expect(":")
            return _parse_target(parser)

        targets = parser.parse_list(case, "[]")
        if not isinstance(type, IntegerType):
            raise parser.error(f"expected an integer to switch on, but got '{type}'")
        cases = DenseElementsAttr.from_words(VectorType.get([len(values)], type), values) if values else None
        return cases, *_columns(targets)

    @staticmethod
    def print(printer: ext.OpPrinter, op: "SwitchOp", *fields: object) -> None:
        printer.write("[")
        for index, value in enumerate(op.values, 1):
            printer.write("," * (index > 1))
            printer.print_newline()
            printer.write(f"  {ext.to_decimal(value)}: ")
            printer.print_successor(op.successors[index], op.successor_operands(index))
        printer.print_newline()
        printer.write("]")


class SwitchOp(
    Branch,
    name="switch",
    traits=[ext.Pure],
    directives=[Cases],
    format="""
        $value `:` type($value) `,` $defaultDestination (`(` $defaultOperands^ `:` type($defaultOperands) `)`)?
        custom<Cases>(ref(type($value)), $case_values, $caseDestinations, $caseOperands, type($caseOperands)) attr-dict
    """,
):
    """Jumps to the block of the case that equals its value, or to the default."""

    value: Operand[Int]
    defaultOperands: Operands[Type]
    caseOperands: OperandGroups[Type] = ext.operand(sizes="case_operand_segments")
    defaultDestination: Block
    caseDestinations: Sequence[Block]
    case_values: Attr[DenseIntElementsAttr | None] = ext.attribute(default=None)
    branch_weights: Attr[DenseI32ArrayAttr | None] = ext.attribute(default=None)

    @property
    def values(self) -> list[int]:
        """The value of each case, read as signed."""
        return [ext.to_signed(int(value), self.value.type.width) for value in self.case_values or ()]

    def successor_operands(self, index: int) -> Sequence[Value]:
        if index > len(DenseI32ArrayAttr(self.attributes["case_operand_segments"])):
            raise self.error("expects a list of operands for each case destination")
        return self.operand_group("caseOperands", index - 1) if index else self.defaultOperands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        if index:
            self.caseOperands = [values if case == index else old for case, old in enumerate(self.caseOperands, 1)]
        else:
            self.defaultOperands = values

    def verify_invariants(self) -> None:
        cases = None if self.case_values is None else ShapedType(self.case_values.type)
        if (0 if cases is None else cases.num_elements) != len(self.caseDestinations):
            raise self.error("expects number of case values to match number of case destinations")
        if cases is not None and cases.element_type is not self.value.type:
            raise self.error("expects case value type to match condition value type", prefix=False)
        super().verify_invariants()


class Targets(ext.Directive):
    """`[^bb1(%a : i32), ^bb2]`, one to a line."""

    @staticmethod
    def parse(parser: ext.OpParser) -> list[list[Any]]:
        return _columns(parser.parse_list(lambda: _parse_target(parser), "[]"))

    @staticmethod
    def print(printer: ext.OpPrinter, op: "IndirectBrOp", *fields: object) -> None:
        printer.write("[")
        for index, block in enumerate(op.successors):
            printer.write("," * (index > 0))
            printer.print_newline()
            printer.print_successor(block, op.successor_operands(index))
        if op.successors:
            printer.print_newline()
        printer.write("]")


class IndirectBrOp(
    Branch,
    name="indirectbr",
    traits=[ext.Pure, ext.SameVariadicOperandSize],
    directives=[Targets],
    format="$addr `:` type($addr) `,` custom<Targets>($targets, $succOperands, type($succOperands)) attr-dict",
):
    """Jumps to the block at an address, which is one of those listed."""

    addr: Operand[Pointer]
    succOperands: OperandGroups[Type] = ext.operand(sizes="indbr_operand_segments")
    targets: Sequence[Block]

    def successor_operands(self, index: int) -> Sequence[Value]:
        if index >= len(DenseI32ArrayAttr(self.attributes["indbr_operand_segments"])):
            raise self.error("expects a list of operands for each successor")
        return self.operand_group("succOperands", index)

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        self.succOperands = [values if case == index else old for case, old in enumerate(self.succOperands)]


class UnreachableOp(ext.Operation, dialect=LLVM, name="unreachable", traits=[ext.IsTerminator], format="attr-dict"):
    """Ends a block that control never reaches."""
