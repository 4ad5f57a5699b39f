"""The hand-written pieces of the ops' syntax."""

from collections.abc import Sequence

from dialect_irdl.dialect import Variadicity, VariadicityArrayAttr
from dialecta.dialects import ext
from dialecta.ir import ArrayAttr, Attribute, Operation, Region, StringAttr, Value

_VARIADICITIES = {str(case): case for case in Variadicity}


def strings(array: ArrayAttr) -> list[str]:
    return [StringAttr(item).value for item in array]


class Body(ext.Directive):
    """A region of one block, which is left out if it is empty."""

    @staticmethod
    def parse(parser: ext.OpParser) -> Region:
        region = parser.parse_optional_region()
        if region is None:
            region = Region(parser.context)
        if not region.blocks:
            region.blocks.append()
        return region

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, region: Region) -> None:
        if region.entry.operations:
            printer.print_region(region)


def _parse_named_values(
    parser: ext.OpParser, with_variadicity: bool
) -> tuple[list[ext.UnresolvedOperand], ArrayAttr, Attribute]:
    names: list[Attribute] = []
    cases: list[Variadicity] = []

    def entry() -> ext.UnresolvedOperand:
        names.append(StringAttr.get(parser.parse_keyword(), parser.context))
        parser.expect(":")
        keyword = parser.parse_optional_keyword(_VARIADICITIES) if with_variadicity else None
        cases.append(_VARIADICITIES[keyword or "single"])
        return parser.parse_operand()

    values = parser.parse_list(entry, "()")
    return values, ArrayAttr.get(names, parser.context), VariadicityArrayAttr.get(cases, context=parser.context)


class NamedValues(ext.Directive):
    """`(name: %value, ...)`"""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], ArrayAttr]:
        return _parse_named_values(parser, with_variadicity=False)[:2]

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, values: Sequence[Value], names: ArrayAttr) -> None:
        entries = [f"{name}: {printer.name(value)}" for name, value in zip(strings(names), values, strict=True)]
        printer.write(f"({', '.join(entries)})")


class NamedVariadicValues(ext.Directive):
    """`(name: %value, name: optional %value, ...)`"""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], ArrayAttr, Attribute]:
        return _parse_named_values(parser, with_variadicity=True)

    @staticmethod
    def print(
        printer: ext.OpPrinter, op: Operation, values: Sequence[Value], names: ArrayAttr, variadicity: Attribute
    ) -> None:
        entries = [
            f"{name}: {'' if case is Variadicity.single else f'{case} '}{printer.name(value)}"
            for name, case, value in zip(strings(names), VariadicityArrayAttr(variadicity).value, values, strict=True)
        ]
        printer.write(f"({', '.join(entries)})")


class NamedAttributes(ext.Directive):
    """`{"name" = %value, ...}`, or nothing."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], ArrayAttr]:
        names: list[Attribute] = []

        def entry() -> ext.UnresolvedOperand:
            names.append(parser.parse_attribute())
            parser.expect("=")
            return parser.parse_operand()

        values = []
        if parser.accept("{"):
            values = parser.parse_list(entry)
            parser.expect("}")
        return values, ArrayAttr.get(names, parser.context)

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, values: Sequence[Value], names: ArrayAttr) -> None:
        entries = [f"{printer.text(name)} = {printer.name(value)}" for name, value in zip(names, values, strict=True)]
        if entries:
            printer.write("{" + ", ".join(entries) + "}")
