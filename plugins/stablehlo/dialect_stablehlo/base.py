"""What the ops share: their base classes, and the syntax of their types."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeVar

from dialect_stablehlo.dialect import StableHLO
from dialect_stablehlo.shapes import all_types_fit, types_text
from dialecta.dialects import ext
from dialecta.dialects.ext import OpParser, OpPrinter
from dialecta.ir import FunctionType, Operation, ShapedType, Type

_Op = TypeVar("_Op", bound=Operation)

SIGNATURE = " attr-dict `:` functional-type(operands, results)"


def reported(verify: Callable[[_Op], None]) -> Callable[[_Op], None]:
    """Lets a verifier fail with `ValueError`, so that it shares its checks with type inference."""

    @functools.wraps(verify)
    def located(op: _Op) -> None:
        try:
            verify(op)
        except ValueError as error:
            raise op.error(str(error)) from None

    return located


def parse_types_or_signature(parser: OpParser, operand_count: int) -> tuple[list[Type], bool]:
    """Types between commas, or those of the operands and the one result in a signature; and whether it was that."""
    start, types = parser.position, parser.parse_types()
    signature = types[0]
    if len(types) > 1 or not isinstance(signature, FunctionType):
        return types, False
    if len(signature.inputs) != operand_count:
        raise parser.error(f"{operand_count} operands present, but expected {len(signature.inputs)}", start)
    if len(signature.results) != 1:
        raise parser.error("expected single output", start)
    return [*signature.inputs, *signature.results], True


def parse_one_type(parser: OpParser, operand_count: int) -> list[Type]:
    """The types of the operands and the result: one for all, or a signature."""
    start = parser.position
    types, is_signature = parse_types_or_signature(parser, operand_count)
    if not is_signature and len(types) > 1:
        raise parser.error("expected one type or a functional type", start)
    return types if is_signature else types * (operand_count + 1)


class OneType(ext.Directive):
    """The type of the operands and the result, or the op's signature if they differ."""

    @staticmethod
    def parse(parser: OpParser, operand_count: str) -> tuple[Type, ...]:
        return tuple(parse_one_type(parser, int(operand_count)))

    @staticmethod
    def print(printer: OpPrinter, op: Operation, operand_count: str, *types: Type) -> None:
        if len(set(types)) == 1:
            printer.print(types[0])
        else:
            printer.print_functional_type(op)


def one_type(*operands: str, result: str = "result") -> str:
    """The end of a format that shows the types of these fields as `OneType` does."""
    types = ", ".join([f"type(${name})" for name in (*operands, result)])
    return f' attr-dict `:` custom<OneType>("{len(operands)}", {types})'


class TensorOp(ext.Operation):
    """An op whose results may be more or less precisely known than its operands imply."""

    infers_from_signature = True

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        return all_types_fit(inferred, actual)

    def check_results(self, expected: Sequence[Type]) -> None:
        if not all_types_fit(expected, self.results.types):
            raise ValueError(
                f"inferred type(s) {types_text(expected)} are incompatible with "
                f"return type(s) of operation {types_text(self.results.types)}"
            )


class HloOp(TensorOp, dialect=StableHLO, directives=[OneType]):
    """An op of StableHLO."""


class PureOp(HloOp, traits=[ext.NoMemoryEffect]):
    def is_speculatable(self) -> bool:
        """Dynamic sizes that turn out not to match are undefined behaviour."""
        types = [*self.operands.types, *self.results.types]
        return all(type.has_static_shape for type in types if isinstance(type, ShapedType))


class ShapeFromOperandOp(PureOp):
    """An op that takes sizes as a value, which may turn out not to match its result."""

    def is_speculatable(self) -> bool:
        return False
