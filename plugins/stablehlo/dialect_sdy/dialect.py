"""The dialect, and the syntax that its attributes share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from dialect_stablehlo.base import reported
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributePrinter
from dialecta.ir import Attribute, Operation, Type


class Sdy(ext.Dialect, name="sdy"):
    """Shardy: how tensors are spread over a mesh of devices."""

    allows_inlining = True
    packs_booleans = False

    # By the attribute's name. The modules that define the attributes add these, which fail with `ValueError`.
    op_checks: ClassVar[dict[str, Callable[[Operation, Attribute], None]]] = {}
    value_checks: ClassVar[dict[str, Callable[[Operation, Attribute, Type], None]]] = {}

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        if name in cls.op_checks:
            reported(lambda op: cls.op_checks[name](op, value))(op)

    @classmethod
    def verify_argument_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        if name in cls.value_checks and (function := ext.FunctionOpInterface.of(op)):
            cls._verify_on_value(op, f"arg {index}", name, value, function.argument_types[index])

    @classmethod
    def verify_result_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        if name in cls.value_checks and (function := ext.FunctionOpInterface.of(op)):
            cls._verify_on_value(op, f"result {index}", name, value, function.result_types[index])

    @classmethod
    def _verify_on_value(cls, op: Operation, which: str, name: str, value: Attribute, type: Type) -> None:
        try:
            cls.value_checks[name](op, value, type)
        except ValueError as error:
            raise op.error(f"{which} - {error}") from None


@contextmanager
def concerning(subject: str) -> Iterator[None]:
    """Says which operand or result a failed check is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{subject} - {error}") from None


def joined(printer: AttributePrinter, items: Iterable[Attribute]) -> str:
    return ", ".join(map(printer.stripped_text, items))


def listed(kind: type[Attribute], brackets: str) -> ext.Syntax:
    """Attributes of one kind, without their names, in brackets."""
    return ext.Syntax(
        lambda parser: parser.parse_list(lambda: parser.parse_attribute_of(kind), brackets),
        lambda printer, items: printer.write(brackets[0] + joined(printer, items) + brackets[1]),
    )
