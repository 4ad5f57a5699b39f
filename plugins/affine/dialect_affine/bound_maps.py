"""An affine map together with its operands."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from dialect_affine.overflow import may_overflow_sooner
from dialect_affine.scopes import is_only_dim, is_valid_symbol
from dialect_shaping import LOOK_BACK
from dialecta.dialects import ext
from dialecta.ir import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineFloorDivExpr,
    AffineMap,
    AffineModExpr,
    AffineMulExpr,
    AffineSymbolExpr,
    Context,
    Value,
)

_MAX_SIZE = 256


def constant_of(expr: AffineExpr) -> int | None:
    return expr.value if isinstance(expr, AffineConstantExpr) else None


@ext.memoized
def _size(expr: AffineExpr) -> int:
    """How many operators and operands the expression has when it is written out."""
    return expr.reduce(lambda _: 1, lambda _, lhs, rhs: lhs + rhs + 1)


def is_expressible(expr: AffineExpr) -> bool:
    """Whether it can be parsed back: no dimension is multiplied by another, and none is a divisor."""
    return expr.is_pure_affine or all(
        node.rhs.is_symbolic_or_constant or (isinstance(node, AffineMulExpr) and node.lhs.is_symbolic_or_constant)
        for node in expr.walk()
        if isinstance(node, AffineBinaryExpr) and not isinstance(node, AffineAddExpr)
    )


@ext.memoized
def undefined_division(expr: AffineExpr) -> AffineExpr | None:
    """The first quotient or remainder whose divisor is a constant below 1."""
    for node in expr.walk():
        if isinstance(node, AffineBinaryExpr) and not isinstance(node, AffineAddExpr | AffineMulExpr):
            if (divisor := constant_of(node.rhs)) is not None and divisor <= 0:
                return node
    return None


def is_small(expr: AffineExpr) -> bool:
    """Only these are simplified or made by composing: either may double an expression at each level."""
    return not isinstance(expr, AffineBinaryExpr) or _size(expr) <= _MAX_SIZE


def _arithmetic(node: AffineBinaryExpr, lhs: int, rhs: int) -> int:
    if isinstance(node, AffineAddExpr | AffineMulExpr):
        return ext.to_signed(lhs + rhs if isinstance(node, AffineAddExpr) else lhs * rhs, 64)
    if isinstance(node, AffineModExpr):
        return lhs % max(rhs, 0)
    return ext.to_signed(lhs // rhs if isinstance(node, AffineFloorDivExpr) else -(-lhs // rhs), 64)


@ext.memoized
def _simplified(map: AffineMap) -> AffineMap:
    def simplify(expr: AffineExpr) -> AffineExpr:
        simpler = expr.simplify_affine_expr(expr, map.n_dims, map.n_symbols) if is_small(expr) else expr
        if simpler is expr or not is_small(simpler) or undefined_division(simpler):
            return expr
        return expr if may_overflow_sooner(simpler, expr) else simpler

    return AffineMap.get(map.n_dims, map.n_symbols, [simplify(expr) for expr in map.results], map.context)


@ext.memoized
def _shifted_results(map: AffineMap, dims: int, symbols: int) -> list[AffineExpr]:
    return [expr.shift_dims(map.n_dims, dims).shift_symbols(map.n_symbols, symbols) for expr in map.results]


@ext.memoized
def _with_numbers(map: AffineMap, *numbers: int | None) -> AffineMap:
    """The map with these numbers for some of its inputs. The others, which have None, are renumbered."""

    def replacements(given: Sequence[int | None], make: Callable[[int, Context], AffineExpr]) -> list[AffineExpr]:
        positions, context = itertools.count(), map.context
        return [make(next(positions), context) if n is None else AffineExpr.get_constant(n, context) for n in given]

    dims, symbols = numbers[: map.n_dims], numbers[map.n_dims :]
    exprs = replacements(dims, AffineExpr.get_dim), replacements(symbols, AffineExpr.get_symbol)
    return map.replace_dims_and_symbols(*exprs, dims.count(None), symbols.count(None))


class BoundMap(NamedTuple):
    """`operands` are the values of the map's dimensions, then those of its symbols."""

    map: AffineMap
    operands: list[Value]

    @staticmethod
    def of(map: AffineMap, operands: Iterable[Value]) -> BoundMap:
        return BoundMap(map, ext.as_values(operands))

    @staticmethod
    def of_indices(map: AffineMap, indices: Sequence[ext.Index]) -> BoundMap:
        """The numbers among `indices` become part of the map."""
        if len(indices) != map.n_inputs:
            raise ValueError(f"the map has {map.n_inputs} inputs, but {len(indices)} operands were given")
        numbers: list[int | None] = []
        values = []
        for index in indices:
            numbers.append(index if isinstance(index, int) else None)
            if not isinstance(index, int):
                values.append(ext.as_value(index))
        return BoundMap(_with_numbers(map, *numbers), values)

    @staticmethod
    def concatenate(parts: Sequence[BoundMap]) -> BoundMap:
        """The results of all the parts, each still over its own operands."""
        results: list[AffineExpr] = []
        dims: list[Value] = []
        symbols: list[Value] = []
        for part in parts:
            results += part.shifted_results(len(dims), len(symbols))
            dims += part.dims
            symbols += part.symbols
        return BoundMap(AffineMap.get(len(dims), len(symbols), results, parts[0].map.context), dims + symbols)

    @property
    def dims(self) -> list[Value]:
        return self.operands[: self.map.n_dims]

    @property
    def symbols(self) -> list[Value]:
        return self.operands[self.map.n_dims :]

    def operand_for(self, expr: AffineExpr) -> Value | None:
        """The value of an expression that is just a dimension or a symbol."""
        if isinstance(expr, AffineDimExpr):
            return self.operands[expr.position]
        return self.operands[self.map.n_dims + expr.position] if isinstance(expr, AffineSymbolExpr) else None

    def shifted_results(self, dims: int, symbols: int) -> list[AffineExpr]:
        """The results, with their dimensions and symbols renumbered upward by these amounts."""
        return list(_shifted_results(self.map, dims, symbols))

    def with_results(self, results: Iterable[AffineExpr]) -> BoundMap:
        """A map of the same operands, with other results."""
        return BoundMap(AffineMap.get(self.map.n_dims, self.map.n_symbols, results, self.map.context), self.operands)

    def evaluate(self, expr: AffineExpr) -> int | None:
        """The value of `expr`, if its operands are constants. Raises `ZeroDivisionError` if it has none."""
        values: dict[AffineExpr, int] = {}
        for node in expr.walk():
            if isinstance(node, AffineBinaryExpr):
                values[node] = _arithmetic(node, values[node.lhs], values[node.rhs])
                continue
            operand = self.operand_for(node)
            if (value := constant_of(node) if operand is None else ext.constant_index(operand)) is None:
                return None
            values[node] = value
        return values[expr]

    @property
    def is_always_defined(self) -> bool:
        """Whether each divisor is known to be positive. Division by anything else may trap."""
        nodes = [node for expr in self.map.results for node in expr.walk() if isinstance(node, AffineBinaryExpr)]
        divisors = [node.rhs for node in nodes if not isinstance(node, AffineAddExpr | AffineMulExpr)]
        return all((constant_of(each) or ext.constant_index(self.operand_for(each)) or 0) > 0 for each in divisors)

    def folded(self) -> BoundMap:
        """With a constant for each result that has one."""

        def fold(expr: AffineExpr) -> AffineExpr:
            try:
                value = self.evaluate(expr)
            except ZeroDivisionError:
                return expr
            return expr if value is None else AffineExpr.get_constant(value, expr.context)

        return self.with_results([fold(expr) for expr in self.map.results])

    @property
    def constants(self) -> list[int] | None:
        """The results, if all are written as constants."""
        values = [value for expr in self.map.results if (value := constant_of(expr)) is not None]
        return values if len(values) == self.map.n_results else None

    def simplified(self) -> BoundMap:
        """Simplifies each result, unless it is large or would overflow sooner."""
        return BoundMap(_simplified(self.map), self.operands)

    def remembered(self, transform: Callable[[BoundMap], BoundMap]) -> BoundMap:
        """`transform(self)`, for a function that asks no more about the operands than `canonicalized` does.

        Tuned: programs repeat a few maps on operands that are alike, and each such case is worked out once.
        """
        map, operands = self.map, ext.as_values(self.operands)
        positions: dict[Value, int] = {}
        parts: list[Hashable] = [transform, map]
        for at, value in enumerate(operands):
            moves = is_valid_symbol(value, limit=LOOK_BACK) if at < map.n_dims else is_only_dim(value)
            parts += (positions.setdefault(value, at), value.constant, moves)

        def work_out() -> tuple[AffineMap, list[int] | None]:
            made = transform(BoundMap(map, operands))
            return made.map, None if made.operands == operands else [positions[value] for value in made.operands]

        new_map, kept = map.context.cached(tuple(parts), work_out)
        if kept is None:
            return self if new_map is map else BoundMap(new_map, operands)
        return BoundMap(new_map, [operands[at] for at in kept])

    def canonicalized(self) -> BoundMap:
        """With each operand a symbol if it can be one, and with no operand that is constant, repeated or unused."""
        return self.remembered(BoundMap._canonicalized) if self.operands else self

    def _canonicalized(self) -> BoundMap:
        promoted = self._moved([at for at, value in enumerate(self.dims) if is_valid_symbol(value, limit=LOOK_BACK)])
        first = promoted.map.n_dims
        demoted = promoted._moved([at for at, value in enumerate(promoted.symbols, first) if is_only_dim(value)])
        return (demoted if all(map(is_expressible, demoted.map.results)) else promoted)._compacted()

    def _moved(self, positions: Sequence[int]) -> BoundMap:
        """With the operands at these positions turned from dimensions into the last symbols, or the reverse."""
        if not positions:
            return self
        inputs, moved = Inputs(self.map, merges=False), set(positions)
        order = [at for at in range(len(self.operands)) if at not in moved] + list(positions)
        exprs = {at: inputs.add(self.operands[at], (at >= self.map.n_dims) != (at in moved)) for at in order}
        return inputs.bind(self.map.results, [exprs[at] for at in sorted(exprs)])

    def _compacted(self) -> BoundMap:
        map, inputs, exprs = self.map, Inputs(self.map, merges=True), []
        used = map.used_positions(AffineDimExpr) | {map.n_dims + at for at in map.used_positions(AffineSymbolExpr)}
        for at, operand in enumerate(self.operands):
            known = ext.constant_index(operand) if at in used else 0
            exprs.append(inputs.add(operand if known is None else known, at >= map.n_dims))
        if len(inputs.dims) + len(inputs.symbols) == len(exprs):
            return self
        compact = inputs.bind(map.results, exprs)
        # An operand may be a divisor of 0 in code that never runs. A map with that number could not be lowered.
        return self if any(undefined_division(expr) for expr in compact.map.results) else compact


class Inputs:
    """Collects new inputs for the results of `map`. If it `merges`, a repeated value is one input."""

    def __init__(self, map: AffineMap, *, merges: bool) -> None:
        self._map, self._merges = map, merges
        self._known: dict[tuple[Value, bool], AffineExpr] = {}
        self.dims: list[Value] = []
        self.symbols: list[Value] = []

    def add(self, index: ext.Index, is_symbol: bool) -> AffineExpr:
        if isinstance(index, int):
            return AffineExpr.get_constant(index, self._map.context)
        key = (ext.as_value(index), is_symbol)
        if not (self._merges and key in self._known):
            values, make = (self.symbols, AffineExpr.get_symbol) if is_symbol else (self.dims, AffineExpr.get_dim)
            self._known[key] = make(len(values), self._map.context)
            values.append(key[0])
        return self._known[key]

    def bind(self, results: Iterable[AffineExpr], replacements: Sequence[AffineExpr]) -> BoundMap:
        """`replacements` has what `add` gave for each of the old inputs."""
        dims, symbols = replacements[: self._map.n_dims], replacements[self._map.n_dims :]
        exprs = [expr.replace_dims_and_symbols(dims, symbols) for expr in results]
        map = AffineMap.get(len(self.dims), len(self.symbols), exprs, self._map.context)
        return BoundMap(map, self.dims + self.symbols)
