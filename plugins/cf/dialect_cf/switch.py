"""The branch with many targets."""

from collections.abc import Sequence
from typing import Any

from dialect_cf.branches import Branch
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OperandGroups, Operands
from dialecta.ir import (
    Attribute,
    Block,
    DenseElementsAttr,
    DenseIntElementsAttr,
    IntegerAttr,
    IntegerType,
    Type,
    Value,
    VectorType,
)


def case_values_attribute(type: Type, values: Sequence[int]) -> DenseElementsAttr | None:
    return DenseElementsAttr.from_words(VectorType.get([len(values)], type), values) if values else None


class Cases(ext.Directive):
    """`default: ^bb1(%a : i32), 42: ^bb2`, one to a line."""

    @staticmethod
    def parse(parser: ext.OpParser, flag_type: Type) -> tuple[Any, ...]:
        def target() -> tuple[Block, list[ext.UnresolvedOperand], list[Type]]:
            parser.expect(":")
            block, operands, types = parser.parse_successor(), [], []
            if parser.accept("("):
                operands, types = parser.parse_operands(), parser.parse_colon_types()
                parser.expect(")")
            return block, operands, types

        parser.expect("default")
        default, values, targets = target(), [], []
        while parser.accept(","):
            values.append(parser.parse_integer(None))
            targets.append(target())
        cases = parser.checked(parser.position, case_values_attribute, flag_type, values)
        return *default, cases, *[[parts[index] for parts in targets] for index in range(3)]

    @staticmethod
    def print(printer: ext.OpPrinter, op: "SwitchOp", *parts: object) -> None:
        printer.write("  default: ")
        printer.print_successor(*op.edge(0))
        width = op.flag.type.width
        for index, value in enumerate(op.values, 1):
            printer.write(",")
            printer.print_newline()
            printer.write(f"  {ext.to_decimal(ext.to_unsigned(value, width))}: ")
            printer.print_successor(*op.edge(index))
        if op.values:
            printer.print_newline()


class SwitchOp(
    Branch,
    name="switch",
    directives=[Cases],
    format="""
        $flag `:` type($flag) `,` `[` `\\n`
        custom<Cases>(ref(type($flag)), $defaultDestination, $defaultOperands, type($defaultOperands),
                      $case_values, $caseDestinations, $caseOperands, type($caseOperands))
        `]` attr-dict
    """,
):
    """Jumps to the block of the case that equals its flag, or to the default."""

    flag: Operand[IntegerType]
    defaultOperands: Operands[Type]
    caseOperands: OperandGroups[Type] = ext.operand(sizes="case_operand_segments")
    defaultDestination: Block
    caseDestinations: Sequence[Block]
    case_values: Attr[DenseIntElementsAttr | None] = ext.attribute(default=None)

    @property
    def values(self) -> list[int]:
        """The value of each case, read as signed."""
        return [ext.to_signed(int(value), self.flag.type.width) for value in self.case_values or ()]

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.operand_group("caseOperands", index - 1) if index else self.defaultOperands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        if index:
            self.caseOperands = [values if case == index else old for case, old in enumerate(self.caseOperands, 1)]
        else:
            self.defaultOperands = values

    def index_for(self, value: int) -> int:
        """The number of the successor that is taken for a flag with this signed value."""
        values = self.values
        return values.index(value) + 1 if value in values else 0

    def known_successor(self, constants: Sequence[Attribute | None]) -> Block | None:
        if isinstance(flag := constants[0], IntegerAttr):
            return self.successors[self.index_for(flag.signed)]
        return None if self.caseDestinations else self.defaultDestination

    def verify_signature(self) -> None:
        cases, count = self.case_values, len(self.caseDestinations)
        if cases is not None and cases.type.element_type is not self.flag.type:
            raise self.error(
                f"'flag' type ('{self.flag.type}') should match case value type ('{cases.type.element_type}')"
            )
        given = 0 if cases is None else len(cases)
        if given != count or len(self.caseOperands) != count:
            raise self.error(f"number of case values ({given}) should match number of case destinations ({count})")
