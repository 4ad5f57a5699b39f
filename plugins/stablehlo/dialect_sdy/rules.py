"""Sharding rules, which relate the dimensions of an op's operands and results through factors named i, j, k, ..."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated

from dialect_sdy.dialect import Sdy, listed
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Attribute, Type

_LETTERS = "ijklmnopqrstuvwxyz"
_FACTOR = re.compile(r"z_[1-9][0-9]{0,8}|[i-z]")
_KINDS = ("reduction", "need_replication", "permutation", "blocked_propagation")


def _factor_name(index: int) -> str:
    return _LETTERS[index] if index < len(_LETTERS) else f"z_{index - len(_LETTERS) + 1}"


def _parse_factors(parser: AttributeParser) -> list[int]:
    start, word = parser.position, parser.parse_keyword()
    names = _FACTOR.findall(word)
    if "".join(names) != word:
        raise parser.error(f"expecting symbols from 'i' to 'z', or 'z_1' and on. Received: '{word}'", start)
    return [_LETTERS.index(name[0]) + int(name[2:] or 0) for name in names]


def _parse_factor(parser: AttributeParser) -> int:
    start, factors = parser.position, _parse_factors(parser)
    if len(factors) > 1:
        raise parser.error("expecting one factor", start)
    return factors[0]


def _print_factors(printer: AttributePrinter, factors: Iterable[int]) -> None:
    printer.write("".join(map(_factor_name, factors)))


class DimMappingAttr(ext.Attribute, dialect=Sdy, name="dim_mapping", format="`` $factor_indices"):
    """The factors of a dimension, from major to minor."""

    factor_indices: Annotated[Sequence[int], ext.Syntax(_parse_factors, _print_factors)]

    def verify(self) -> None:
        require(min(self.factor_indices, default=-1) >= 0, "a dimension needs factors, with non-negative indices")


class TensorMappingAttr(ext.Attribute, dialect=Sdy, name="tensor_mapping", format="`` $dim_mappings"):
    """The factors of each dimension of a tensor."""

    dim_mappings: Annotated[Sequence[DimMappingAttr], listed(DimMappingAttr, "[]")]

    @property
    def rank(self) -> int:
        return len(self.dim_mappings)


_mappings = listed(TensorMappingAttr, "()")


class OpShardingRuleAttr(ext.Attribute, dialect=Sdy, name="op_sharding_rule"):
    """How shardings pass through an op, as in `<([i, k], [k, j])->([i, j]) {i=2, j=4, k=8} reduction={k}>`."""

    factor_sizes: Sequence[int]
    operand_mappings: Sequence[TensorMappingAttr]
    result_mappings: Sequence[TensorMappingAttr]
    reduction_factors: Sequence[int] = ()
    need_replication_factors: Sequence[int] = ()
    permutation_factors: Sequence[int] = ()
    blocked_propagation_factors: Sequence[int] = ()
    is_custom: bool = False

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        sizes: list[int] = []

        def size() -> None:
            start = parser.position
            if _parse_factor(parser) != len(sizes):
                raise parser.error(f"expecting the size of the factor '{_factor_name(len(sizes))}'", start)
            parser.expect("=")
            sizes.append(parser.parse_integer())

        def factors_of(kind: str) -> list[int]:
            if not parser.accept(kind):
                return []
            parser.expect("=")
            return parser.parse_list(lambda: _parse_factor(parser), "{}")

        parser.expect("<")
        operands = _mappings.parse(parser)
        parser.expect("->")
        results = _mappings.parse(parser)
        parser.parse_list(size, "{}", optional=True)
        special, is_custom = [factors_of(kind) for kind in _KINDS], parser.accept(",")
        if is_custom:
            parser.expect("custom")
        parser.expect(">")
        return cls.get(sizes, operands, results, *special, is_custom, context=parser.context)

    def print_custom(self, printer: AttributePrinter) -> None:
        for before, mappings in (("<", self.operand_mappings), ("->", self.result_mappings)):
            printer.write(before)
            _mappings.print(printer, mappings)
        if sizes := [f"{_factor_name(index)}={size}" for index, size in enumerate(self.factor_sizes)]:
            printer.write(f" {{{', '.join(sizes)}}}")
        for kind in _KINDS:
            if factors := getattr(self, f"{kind}_factors"):
                printer.write(f" {kind}={{{', '.join(map(_factor_name, factors))}}}")
        printer.write(", custom>" if self.is_custom else ">")
