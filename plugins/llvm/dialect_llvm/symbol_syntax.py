"""The keywords that come before the name of a function or a global."""

from typing import TypeVar

from dialect_llvm.attributes.basic import LinkageAttr
from dialect_llvm.enums import Linkage, UnnamedAddr, Visibility
from dialecta.dialects import ext
from dialecta.ir import IntegerAttr, IntegerType, StringAttr, SymbolRefAttr, UnitAttr

_Case = TypeVar("_Case", bound=ext.Enum)

PREFIX_ATTRIBUTES = ("sym_name", "linkage", "visibility_", "thread_local_", "unnamed_addr", "comdat")


def parse_case(parser: ext.OpParser, default: _Case) -> _Case:
    """A keyword that is a case of the enumeration that `default` belongs to, if one is next."""
    cases = {str(case): case for case in type(default)}
    keyword = parser.parse_optional_keyword(cases)
    return default if keyword is None else cases[keyword]


def print_cases(printer: ext.OpPrinter, *cases: ext.Enum) -> None:
    """Writes each case that is not the first of its enumeration."""
    printer.write("".join([f" {case}" for case in cases if case]))


def parse_flag(parser: ext.OpParser, state: ext.OperationState, keyword: str, name: str) -> None:
    if parser.accept(keyword):
        state.attributes[name] = UnitAttr.get(parser.context)


def parse_prefix(parser: ext.OpParser, state: ext.OperationState, *, may_be_thread_local: bool) -> None:
    i64 = IntegerType.get_signless(64, parser.context)
    state.attributes["linkage"] = LinkageAttr.get(parse_case(parser, Linkage.External), context=parser.context)
    state.attributes["visibility_"] = IntegerAttr.get(i64, parse_case(parser, Visibility.Default))
    if may_be_thread_local:
        parse_flag(parser, state, "thread_local", "thread_local_")
    state.attributes["unnamed_addr"] = IntegerAttr.get(i64, parse_case(parser, UnnamedAddr.None_))


def parse_name(parser: ext.OpParser, state: ext.OperationState) -> None:
    state.attributes["sym_name"] = StringAttr.get(parser.parse_symbol_name(), parser.context)


def parse_comdat(parser: ext.OpParser, state: ext.OperationState) -> None:
    if parser.accept("comdat"):
        parser.expect("(")
        state.attributes["comdat"] = parser.parse_attribute_of(SymbolRefAttr)
        parser.expect(")")


def print_comdat(printer: ext.OpPrinter, comdat: SymbolRefAttr | None) -> None:
    if comdat is not None:
        printer.print(" comdat(", comdat, ")")
