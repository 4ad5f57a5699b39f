"""Sharding rules, which relate the dimensions of an op's operands and results through factors named i, j, k, ..."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated

from dialect_sdy.dialect import Sdy, concerning, listed
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Attribute, Operation, RankedTensorType, Type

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

    def check_special_factors(self) -> None:
        count = len(self.factor_sizes)
        for kind in _KINDS:
            factors = list(getattr(self, f"{kind}_factors"))
            require(factors == sorted(factors), "indices of special factors must be sorted")
            require(len(set(factors)) == len(factors), "indices of special factors must be unique")
            for factor in factors:
                require(0 <= factor < count, f"index must be less than {count}, got: {factor}")
        exclusive = [*self.reduction_factors, *self.need_replication_factors, *self.permutation_factors]
        require(
            len(set(exclusive)) == len(exclusive),
            "a factor can only be in one of the reduction, need replication, or permutation factor sets",
        )


def _factors_of_value(mapping: TensorMappingAttr, type: Type, sizes: Sequence[int]) -> set[int]:
    if not (isinstance(type, RankedTensorType) and type.has_static_shape):
        raise ValueError(f"expected a ranked tensor with a static shape. type: '{type}'")
    require(mapping.rank == type.rank, f"mapping rank must match: {mapping.rank} != {type.rank}")
    used: set[int] = set()
    for dimension in map(DimMappingAttr, mapping.dim_mappings):
        for factor in dimension.factor_indices:
            require(
                factor < len(sizes),
                "expecting factor indices to be within 0<=...<num_factors; "
                f"received: {factor}, num_factors: {len(sizes)}",
            )
            require(
                sizes[factor] != 1 or len(dimension.factor_indices) == 1,
                "dim mapping can't have a factor of size 1 if there are multiple factors",
            )
            require(factor not in used, "cannot reuse factors for the same tensor value")
            used.add(factor)
    return used


def _factors_used(noun: str, mappings: Sequence[Attribute], types: Sequence[Type], sizes: Sequence[int]) -> set[int]:
    require(len(mappings) == len(types), f"number of {noun}s and mappings must match: {len(types)} != {len(mappings)}")
    require(
        types,
        f"number of {noun}s mappings cannot be 0. "
        "Op sharding rules can only be defined on operations with at least one operand and result.",
    )
    used: set[int] = set()
    for index, (mapping, type) in enumerate(zip(mappings, types, strict=True)):
        with concerning(f"{noun} {index}" if len(types) > 1 else noun):
            used |= _factors_of_value(TensorMappingAttr(mapping), type, sizes)
    return used


def _check_rule(op: Operation, attribute: Attribute) -> None:
    require(
        OpShardingRuleAttr.isinstance(attribute),
        "should have a sharding rule attribute of type OpShardingRuleAttr for attr named 'sdy.sharding_rule'",
    )
    rule = OpShardingRuleAttr(attribute)
    in_operands = _factors_used("operand", rule.operand_mappings, op.operands.types, rule.factor_sizes)
    in_results = _factors_used("result", rule.result_mappings, op.results.types, rule.factor_sizes)
    for factor, size in enumerate(rule.factor_sizes):
        require(
            factor in in_operands or factor in in_results,
            f"has factor {_factor_name(factor)}={size} that isn't used in operand and result mappings",
        )
    rule.check_special_factors()
    require(in_results.isdisjoint(rule.reduction_factors), "reduction factor cannot be in result mappings")


Sdy.op_checks["sdy.sharding_rule"] = _check_rule
