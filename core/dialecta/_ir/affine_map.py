"""Affine maps and integer sets, and the attributes that hold them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dialecta._ir.affine import AffineConstantExpr, AffineDimExpr, AffineExpr, AffineSymbolExpr
from dialecta._ir.ambient import resolve_context
from dialecta._ir.attributes import Attribute
from dialecta._ir.types import expect
from dialecta._ir.uniqued import Uniqued, intern

if TYPE_CHECKING:
    from dialecta._ir.context import Context


class _OverDimsAndSymbols(Uniqued):
    __slots__ = ("_results", "n_dims", "n_symbols")
    n_dims: int
    n_symbols: int
    _results: tuple[AffineExpr, ...]

    @property
    def n_inputs(self) -> int:
        """The number of dimensions and symbols together."""
        return self.n_dims + self.n_symbols

    def used_positions(self, kind: type[AffineDimExpr | AffineSymbolExpr]) -> set[int]:
        """The positions of the dimensions, or of the symbols, that occur in its expressions."""
        return {node.position for result in self._results for node in result.walk() if isinstance(node, kind)}


def _expressions(exprs: Iterable[AffineExpr], context: Context | None) -> tuple[Context, tuple[AffineExpr, ...]]:
    results = tuple([expect(expr, AffineExpr) for expr in exprs])
    return context or (results[0]._context if results else resolve_context(None)), results


def _projection(n_dims: int, positions: tuple[int, ...] | range, context: Context) -> AffineMap:
    def make() -> AffineMap:
        return AffineMap.get(n_dims, 0, [AffineExpr.get_dim(position, context) for position in positions], context)

    return context.cached((_projection, n_dims, positions), make)


class AffineMap(_OverDimsAndSymbols):
    """A function from dimensions and symbols to affine expressions: `(d0, d1)[s0] -> (d0 + s0, d1)`."""

    __slots__ = ()
    _fields = ("n_dims", "n_symbols", "_results")
    _noun = "affine map"

    @staticmethod
    def get(
        dim_count: int, symbol_count: int, exprs: Iterable[AffineExpr], context: Context | None = None
    ) -> AffineMap:
        context, results = _expressions(exprs, context)
        return intern(AffineMap, context, dim_count, symbol_count, results)

    @staticmethod
    def get_empty(context: Context | None = None) -> AffineMap:
        """`() -> ()`"""
        return AffineMap.get(0, 0, (), context)

    @staticmethod
    def get_constant(value: int, context: Context | None = None) -> AffineMap:
        """`() -> (value)`"""
        return AffineMap.get(0, 0, [AffineExpr.get_constant(value, context)])

    @staticmethod
    def get_identity(n_dims: int, context: Context | None = None) -> AffineMap:
        return AffineMap.get_minor_identity(n_dims, n_dims, context)

    @staticmethod
    def get_minor_identity(n_dims: int, n_results: int, context: Context | None = None) -> AffineMap:
        """The map that gives its last `n_results` dimensions: `(d0, d1, d2) -> (d1, d2)`."""
        return _projection(n_dims, range(n_dims - n_results, n_dims), resolve_context(context))

    @staticmethod
    def get_permutation(permutation: Sequence[int], context: Context | None = None) -> AffineMap:
        """The map whose result i is dimension `permutation[i]`."""
        if sorted(permutation) != list(range(len(permutation))):
            raise RuntimeError("Invalid permutation when attempting to create an AffineMap")
        return _projection(len(permutation), tuple(permutation), resolve_context(context))

    @staticmethod
    def get_strided(strides: Sequence[int], offset: int, dynamic: int, context: Context | None = None) -> AffineMap:
        """The map of a strided layout, with a symbol for each number that equals `dynamic`."""
        symbols = 0

        def term(number: int) -> AffineExpr:
            nonlocal symbols
            if number != dynamic:
                return AffineExpr.get_constant(number, context)
            symbols += 1
            return AffineExpr.get_symbol(symbols - 1, context)

        total = term(offset)
        for index, stride in enumerate(strides):
            total += AffineExpr.get_dim(index, context) * term(stride)
        return AffineMap.get(len(strides), symbols, [total])

    @staticmethod
    def compress_unused_symbols(maps: Sequence[AffineMap], context: Context | None = None) -> list[AffineMap]:
        """The maps without the symbols that none of them uses, and with the rest renumbered alike."""
        used = sorted(set().union(*(map.used_positions(AffineSymbolExpr) for map in maps)))
        compressed = []
        for map in maps:
            symbols: list[AffineExpr] = [AffineExpr.get_constant(0, map._context)] * (used[-1] + 1 if used else 0)
            for new, old in enumerate(used):
                symbols[old] = AffineExpr.get_symbol(new, map._context)
            compressed.append(map.replace_dims_and_symbols((), symbols, map.n_dims, len(used)))
        return compressed

    @property
    def results(self) -> list[AffineExpr]:
        return list(self._results)

    @property
    def n_results(self) -> int:
        return len(self._results)

    def _dim_positions(self) -> list[int]:
        return [result.position if isinstance(result, AffineDimExpr) else -1 for result in self._results]

    @property
    def is_identity(self) -> bool:
        return self._dim_positions() == list(range(self.n_dims))

    @property
    def is_permutation(self) -> bool:
        """Whether it gives each dimension exactly once, and has no symbols."""
        return self.is_projected_permutation and len(self._results) == self.n_dims

    @property
    def is_projected_permutation(self) -> bool:
        """Whether it gives only dimensions, each at most once, and has no symbols."""
        positions = self._dim_positions()
        return not self.n_symbols and -1 not in positions and len(set(positions)) == len(positions)

    def get_submap(self, result_positions: Sequence[int]) -> AffineMap:
        """The map with only these results, in this order."""
        if not all(0 <= position < len(self._results) for position in result_positions):
            raise ValueError("result position out of bounds")
        results = [self._results[position] for position in result_positions]
        return AffineMap.get(self.n_dims, self.n_symbols, results, self._context)

    def get_major_submap(self, n_results: int) -> AffineMap:
        """The map with only its first `n_results` results, which must be fewer than all."""
        if n_results >= len(self._results):
            raise ValueError("number of results out of bounds")
        return self.get_submap(range(n_results))

    def get_minor_submap(self, n_results: int) -> AffineMap:
        """The map with only its last `n_results` results, which must be fewer than all."""
        if n_results >= len(self._results):
            raise ValueError("number of results out of bounds")
        return self.get_submap(range(len(self._results) - n_results, len(self._results)))

    def replace(self, expr: AffineExpr, replacement: AffineExpr, n_result_dims: int, n_result_syms: int) -> AffineMap:
        """The map with `replacement` wherever `expr` occurs, and with these numbers of inputs."""
        results = [result.substitute({expr: replacement}.get) for result in self._results]
        return AffineMap.get(n_result_dims, n_result_syms, results, self._context)

    def replace_dims_and_symbols(
        self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr], n_dims: int, n_symbols: int
    ) -> AffineMap:
        """The map with `dims[i]` for dimension i and `symbols[i]` for symbol i, over new numbers of inputs."""
        results = [result.replace_dims_and_symbols(dims, symbols) for result in self._results]
        return AffineMap.get(n_dims, n_symbols, results, self._context)

    def compose(self, inner: AffineMap) -> AffineMap:
        """This map applied to the results of `inner`, whose symbols follow this map's."""
        shifted = [result.shift_symbols(inner.n_symbols, self.n_symbols) for result in inner._results]
        return self.replace_dims_and_symbols(shifted, (), inner.n_dims, self.n_symbols + inner.n_symbols)


class IntegerSetConstraint(NamedTuple):
    """`expr == 0`, or `expr >= 0`."""

    expr: AffineExpr
    is_eq: bool


class IntegerSet(_OverDimsAndSymbols):
    """The points that meet some affine constraints: `(d0)[s0] : (d0 >= 0, s0 - d0 == 0)`."""

    __slots__ = ("_eq_flags",)
    _fields = (*AffineMap._fields, "_eq_flags")
    _noun = "integer set"
    _eq_flags: tuple[bool, ...]

    @staticmethod
    def get(
        num_dims: int,
        num_symbols: int,
        exprs: Sequence[AffineExpr],
        eq_flags: Sequence[bool],
        context: Context | None = None,
    ) -> IntegerSet:
        """Each expression must be zero if its flag is set, and otherwise at least zero."""
        if len(exprs) != len(eq_flags):
            raise ValueError("Expected the number of constraints to match that of equality flags")
        if not exprs:
            raise ValueError("Expected non-empty list of constraints")
        context, results = _expressions(exprs, context)
        return intern(IntegerSet, context, num_dims, num_symbols, results, tuple(map(bool, eq_flags)))

    @staticmethod
    def get_empty(num_dims: int, num_symbols: int, context: Context | None = None) -> IntegerSet:
        """The set whose one constraint is `1 == 0`."""
        return IntegerSet.get(num_dims, num_symbols, [AffineExpr.get_constant(1, context)], [True])

    def get_replaced(
        self,
        dim_exprs: Sequence[AffineExpr],
        symbol_exprs: Sequence[AffineExpr],
        num_result_dims: int,
        num_result_symbols: int,
    ) -> IntegerSet:
        """The set with an expression for each dimension and each symbol, over new numbers of inputs."""
        if len(dim_exprs) != self.n_dims:
            raise ValueError("Expected the number of dimension replacement expressions to match that of dimensions")
        if len(symbol_exprs) != self.n_symbols:
            raise ValueError("Expected the number of symbol replacement expressions to match that of symbols")
        exprs = [expr.replace_dims_and_symbols(dim_exprs, symbol_exprs) for expr in self._results]
        return IntegerSet.get(num_result_dims, num_result_symbols, exprs, self._eq_flags)

    @property
    def constraints(self) -> list[IntegerSetConstraint]:
        return list(map(IntegerSetConstraint, self._results, self._eq_flags))

    @property
    def n_equalities(self) -> int:
        return sum(self._eq_flags)

    @property
    def n_inequalities(self) -> int:
        return len(self._eq_flags) - self.n_equalities

    @property
    def is_canonical_empty(self) -> bool:
        """Whether it is written as `get_empty` writes it. Other sets may be empty too."""
        first = self._results[0]
        return self._eq_flags == (True,) and isinstance(first, AffineConstantExpr) and first.value == 1


class AffineMapAttr(Attribute):
    """An affine map as an attribute: `affine_map<(d0) -> (d0)>`."""

    __slots__ = _fields = ("value",)
    attr_name = "builtin.affine_map"
    value: AffineMap

    @staticmethod
    def get(affine_map: AffineMap) -> AffineMapAttr:
        return intern(AffineMapAttr, affine_map._context, expect(affine_map, AffineMap))


class IntegerSetAttr(Attribute):
    """An integer set as an attribute: `affine_set<(d0) : (d0 >= 0)>`."""

    __slots__ = _fields = ("value",)
    attr_name = "builtin.integer_set"
    value: IntegerSet

    @staticmethod
    def get(integer_set: IntegerSet) -> IntegerSetAttr:
        return intern(IntegerSetAttr, integer_set._context, expect(integer_set, IntegerSet))
