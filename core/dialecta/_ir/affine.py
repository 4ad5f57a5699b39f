"""Affine expressions. They simplify as they are built, and further on request, to the same forms as upstream's."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from dialecta._ir.ambient import resolve_context
from dialecta._ir.uniqued import Uniqued, descendants, intern, memoized, set_slot

if TYPE_CHECKING:
    from dialecta._ir.affine_map import AffineMap
    from dialecta._ir.context import Context

_T = TypeVar("_T")
_MIN, _MAX = -(1 << 63), (1 << 63) - 1


class AffineExpr(Uniqued):
    """An expression over dimensions, symbols and constants. Python's `+`, `-`, `*`, `%` and `//` build one."""

    __slots__ = ("_parts", "is_pure_affine", "is_symbolic_or_constant", "largest_known_divisor")
    _noun = "affine expression"
    _parts: tuple[AffineExpr, ...] | None  # what `walk` gives, once it has been asked for
    is_symbolic_or_constant: bool
    is_pure_affine: bool
    largest_known_divisor: int

    def _derive(self) -> None:
        self._describe(not isinstance(self, AffineDimExpr), True, 1)

    def _describe(self, symbolic: bool, pure: bool, divisor: int) -> None:
        set_slot(self, "_parts", None)
        set_slot(self, "is_symbolic_or_constant", symbolic)
        set_slot(self, "is_pure_affine", pure)
        set_slot(self, "largest_known_divisor", divisor)

    @staticmethod
    def get_constant(value: int, context: Context | None = None) -> AffineConstantExpr:
        return intern(AffineConstantExpr, resolve_context(context), value)

    @staticmethod
    def get_dim(position: int, context: Context | None = None) -> AffineDimExpr:
        """The dimension `d<position>`."""
        return intern(AffineDimExpr, resolve_context(context), position)

    @staticmethod
    def get_symbol(position: int, context: Context | None = None) -> AffineSymbolExpr:
        """The symbol `s<position>`."""
        return intern(AffineSymbolExpr, resolve_context(context), position)

    @staticmethod
    def get_add(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        """`lhs + rhs`. As with the other operators, the result is simplified, and may be of any class."""
        return _add(*_both(lhs, rhs))

    @staticmethod
    def get_mul(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _multiply(*_both(lhs, rhs))

    @staticmethod
    def get_mod(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _modulo(*_both(lhs, rhs))

    @staticmethod
    def get_floor_div(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _floor_divide(*_both(lhs, rhs))

    @staticmethod
    def get_ceil_div(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _ceil_divide(*_both(lhs, rhs))

    @staticmethod
    def simplify_affine_expr(expr: AffineExpr, num_dims: int, num_symbols: int) -> AffineExpr:
        """`expr` with like terms collected, and with the divisions and remainders that cancel taken out."""
        return _flattened_and_rebuilt(expr) if isinstance(expr, AffineBinaryExpr) else expr

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return _add(*_both(self, other))

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return _multiply(*_both(self, other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -other

    def __rsub__(self, other: int) -> AffineExpr:
        return -self + other

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _modulo(*_both(self, other))

    def __rmod__(self, other: int) -> AffineExpr:
        return _modulo(*_both(other, self))

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return _floor_divide(*_both(self, other))

    def ceil_div(self, other: AffineExpr | int) -> AffineExpr:
        """The quotient, rounded up."""
        return _ceil_divide(*_both(self, other))

    def walk(self) -> Iterator[AffineExpr]:
        """Each distinct subexpression, operands first."""
        parts = self._parts
        if parts is None:
            set_slot(self, "_parts", parts := tuple(descendants(self._raw)))  # type: ignore[arg-type]
        return iter(parts)

    def reduce(self, leaf: Callable[[AffineExpr], _T], combine: Callable[[AffineBinaryExpr, _T, _T], _T]) -> _T:
        """Computes something bottom-up, without recursion."""
        done: dict[AffineExpr, _T] = {}
        for node in self.walk():
            is_binary = isinstance(node, AffineBinaryExpr)
            done[node] = combine(node, done[node.lhs], done[node.rhs]) if is_binary else leaf(node)  # type: ignore[arg-type, attr-defined]
        return done[self]

    def substitute(self, replace: Callable[[AffineExpr], AffineExpr | None]) -> AffineExpr:
        """This expression with each part for which `replace` gives an answer replaced, and simplified."""

        def combine(node: AffineBinaryExpr, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
            return replace(node) or (node if lhs is node.lhs and rhs is node.rhs else node.get(lhs, rhs))

        return self.reduce(lambda leaf: replace(leaf) or leaf, combine)

    def replace_dims_and_symbols(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr] = ()) -> AffineExpr:
        """This expression with `dims[i]` for dimension i and `symbols[i]` for symbol i. The others stay."""

        def replace(node: AffineExpr) -> AffineExpr | None:
            if isinstance(node, (AffineDimExpr, AffineSymbolExpr)):
                replacements = dims if isinstance(node, AffineDimExpr) else symbols
                if node.position < len(replacements):
                    return replacements[node.position]
            return None

        return self.substitute(replace) if isinstance(self, AffineBinaryExpr) else replace(self) or self

    def compose(self, map: AffineMap) -> AffineExpr:
        """This expression with the results of `map` for its dimensions."""
        return self.replace_dims_and_symbols(map._results)

    def shift_dims(self, num_dims: int, shift: int, offset: int = 0) -> AffineExpr:
        """Adds `shift` to the position of each dimension from `offset` up to `num_dims`."""
        moved = [self.get_dim(index + shift * (index >= offset), self._context) for index in range(num_dims)]
        return self.replace_dims_and_symbols(moved)

    def shift_symbols(self, num_symbols: int, shift: int, offset: int = 0) -> AffineExpr:
        """Adds `shift` to the position of each symbol from `offset` up to `num_symbols`."""
        moved = [self.get_symbol(index + shift * (index >= offset), self._context) for index in range(num_symbols)]
        return self.replace_dims_and_symbols((), moved)


class AffineConstantExpr(AffineExpr):
    """A signed 64-bit constant."""

    __slots__ = _fields = ("value",)
    value: int
    get = staticmethod(AffineExpr.get_constant)

    def _derive(self) -> None:
        if not _MIN <= self.value <= _MAX:
            raise ValueError("constant too large for index")
        self._describe(True, True, abs(self.value))


class AffineDimExpr(AffineExpr):
    """A dimension, such as `d0`."""

    __slots__ = _fields = ("position",)
    position: int
    get = staticmethod(AffineExpr.get_dim)


class AffineSymbolExpr(AffineExpr):
    """A symbol, such as `s0`."""

    __slots__ = _fields = ("position",)
    position: int
    get = staticmethod(AffineExpr.get_symbol)


class AffineBinaryExpr(AffineExpr):
    """An operator applied to `lhs` and `rhs`."""

    __slots__ = _fields = ("lhs", "rhs")
    lhs: AffineExpr
    rhs: AffineExpr
    operator: ClassVar[str]
    get: ClassVar[Callable[..., AffineExpr]]

    def _derive(self) -> None:
        lhs, rhs = self.lhs, self.rhs
        left, right = lhs.largest_known_divisor, rhs.largest_known_divisor
        pure = lhs.is_pure_affine and isinstance(rhs, AffineConstantExpr)
        if isinstance(self, AffineAddExpr):
            pure, divisor = lhs.is_pure_affine and rhs.is_pure_affine, math.gcd(left, right)
        elif isinstance(self, AffineMulExpr):
            pure = pure or (rhs.is_pure_affine and isinstance(lhs, AffineConstantExpr))
            divisor = left * right if left * right <= _MAX else max(left, right)
        elif isinstance(self, AffineModExpr):
            divisor = math.gcd(left, right)
        else:
            divisor = left // right if isinstance(rhs, AffineConstantExpr) and right and not left % right else 1
        self._describe(lhs.is_symbolic_or_constant and rhs.is_symbolic_or_constant, pure, divisor)


class AffineAddExpr(AffineBinaryExpr):
    """`lhs + rhs`"""

    __slots__ = ()
    operator, get = "+", staticmethod(AffineExpr.get_add)


class AffineMulExpr(AffineBinaryExpr):
    """`lhs * rhs`"""

    __slots__ = ()
    operator, get = "*", staticmethod(AffineExpr.get_mul)


class AffineModExpr(AffineBinaryExpr):
    """`lhs mod rhs`, which is never negative."""

    __slots__ = ()
    operator, get = "mod", staticmethod(AffineExpr.get_mod)


class AffineFloorDivExpr(AffineBinaryExpr):
    """`lhs floordiv rhs`: the quotient, rounded down."""

    __slots__ = ()
    operator, get = "floordiv", staticmethod(AffineExpr.get_floor_div)


class AffineCeilDivExpr(AffineBinaryExpr):
    """`lhs ceildiv rhs`: the quotient, rounded up."""

    __slots__ = ()
    operator, get = "ceildiv", staticmethod(AffineExpr.get_ceil_div)


def _both(lhs: AffineExpr | int, rhs: AffineExpr | int) -> tuple[AffineExpr, AffineExpr]:
    context = lhs._context if isinstance(lhs, AffineExpr) else rhs._context if isinstance(rhs, AffineExpr) else None
    return (
        lhs._raw if isinstance(lhs, AffineExpr) else AffineExpr.get_constant(lhs, context),
        rhs._raw if isinstance(rhs, AffineExpr) else AffineExpr.get_constant(rhs, context),
    )


def _constant(expr: AffineExpr) -> int | None:
    return expr.value if isinstance(expr, AffineConstantExpr) else None


def _with_constant(expr: AffineExpr, kind: type[AffineBinaryExpr]) -> tuple[AffineExpr, int] | None:
    """`(e, c)` if `expr` is `e <kind> c`."""
    if isinstance(expr, kind) and isinstance(expr.rhs, AffineConstantExpr):
        return expr.lhs, expr.rhs.value
    return None


def _folded(kind: type[AffineBinaryExpr], lhs: AffineExpr, rhs: AffineExpr, value: int) -> AffineExpr:
    """The constant `value`, unless it overflows."""
    if _MIN <= value <= _MAX:
        return intern(AffineConstantExpr, lhs._context, value)
    return intern(kind, lhs._context, lhs, rhs)


def _belongs_on_the_right(lhs: AffineExpr, rhs: AffineExpr) -> bool:
    return isinstance(lhs, AffineConstantExpr) or (lhs.is_symbolic_or_constant and not rhs.is_symbolic_or_constant)


def _commutative(kind: type[AffineBinaryExpr], lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """Two dimensions, or two symbols, stand in the order of their positions."""
    if isinstance(lhs, AffineDimExpr | AffineSymbolExpr) and isinstance(rhs, type(lhs)) and lhs.position > rhs.position:
        lhs, rhs = rhs, lhs
    return intern(kind, lhs._context, lhs, rhs)


@memoized
def _add(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    last, before, total = lhs, [], _simplified_sum(lhs, rhs)
    # A multiple of a quotient may combine with the last term of a sum: a + e - (e floordiv 4) * 4 → a + e mod 4
    if isinstance(rhs, AffineMulExpr) and isinstance(rhs.lhs, AffineFloorDivExpr):
        while total is None and isinstance(last, AffineAddExpr):
            before.append(last.lhs)
            last = last.rhs
            total = _simplified_sum(last, rhs)
    if total is None:
        return _commutative(AffineAddExpr, lhs, rhs)
    for term in reversed(before):
        total = term + total
    return total


def _simplified_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    left, right = _constant(lhs), _constant(rhs)
    if left is not None and right is not None:
        return _folded(AffineAddExpr, lhs, rhs, left + right)
    if _belongs_on_the_right(lhs, rhs):
        return _add(rhs, lhs)
    if right == 0:
        return lhs
    offset = _with_constant(lhs, AffineAddExpr)
    if offset and right is not None:
        return offset[0] + (offset[1] + right) if _MIN <= offset[1] + right <= _MAX else None
    term, factor = _with_constant(lhs, AffineMulExpr) or (lhs, 1)
    other_term, other_factor = _with_constant(rhs, AffineMulExpr) or (rhs, 1)
    if term is other_term and _MIN <= factor + other_factor <= _MAX:
        return term * (factor + other_factor)
    if offset and not isinstance(offset[0], AffineConstantExpr):
        return offset[0] + rhs + offset[1]
    return _as_remainder(lhs, rhs)


def _as_remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    """e - (e floordiv q) * q → e mod q"""
    if not isinstance(rhs, AffineMulExpr):
        return None
    product, factor = rhs.lhs, _constant(rhs.rhs)
    if factor == -1 and isinstance(product, AffineMulExpr):
        quotient = product.lhs
        if isinstance(quotient, AffineFloorDivExpr) and quotient.rhs is product.rhs and quotient.lhs is lhs:
            return lhs % quotient.rhs
    elif isinstance(product, AffineFloorDivExpr) and product.lhs is lhs:
        divisor = _constant(product.rhs)
        if divisor is not None and divisor > 0 and factor == -divisor:
            return lhs % divisor
    return None


@memoized
def _multiply(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    left, right = _constant(lhs), _constant(rhs)
    if left is not None and right is not None:
        return _folded(AffineMulExpr, lhs, rhs, left * right)
    if _belongs_on_the_right(lhs, rhs):
        lhs, rhs, right = rhs, lhs, left
    if right in (0, 1):
        return lhs if right else rhs
    scaled = _with_constant(lhs, AffineMulExpr)
    if scaled and rhs.is_symbolic_or_constant:
        if right is None:
            return scaled[0] * rhs * scaled[1]
        if _MIN <= scaled[1] * right <= _MAX:
            return scaled[0] * (scaled[1] * right)
    return _commutative(AffineMulExpr, lhs, rhs)


def _exact_quotient(lhs: AffineExpr, divisor: int) -> AffineExpr | None:
    """e / 1 → e, and (e * c) / d → e * (c / d) where d divides c"""
    if divisor == 1:
        return lhs
    scaled = _with_constant(lhs, AffineMulExpr)
    if scaled and not scaled[1] % divisor and scaled[1] // divisor <= _MAX:
        return scaled[0] * (scaled[1] // divisor)
    return None


def _floor_divide(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    left, divisor = _constant(lhs), _constant(rhs)
    if divisor:
        if left is not None:
            return _folded(AffineFloorDivExpr, lhs, rhs, left // divisor)
        if quotient := _exact_quotient(lhs, divisor):
            return quotient
        if isinstance(lhs, AffineAddExpr) and not (
            lhs.lhs.largest_known_divisor % divisor and lhs.rhs.largest_known_divisor % divisor
        ):
            return lhs.lhs // divisor + lhs.rhs // divisor
    return intern(AffineFloorDivExpr, lhs._context, lhs, rhs)


def _ceil_divide(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    left, divisor = _constant(lhs), _constant(rhs)
    if divisor:
        if left is not None:
            return _folded(AffineCeilDivExpr, lhs, rhs, -(-left // divisor))
        if quotient := _exact_quotient(lhs, divisor):
            return quotient
    return intern(AffineCeilDivExpr, lhs._context, lhs, rhs)


def _modulo(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    modulus = _constant(rhs)
    while modulus is not None and modulus > 0:
        if isinstance(lhs, AffineConstantExpr):
            return _folded(AffineModExpr, lhs, rhs, lhs.value % modulus)
        if not lhs.largest_known_divisor % modulus:
            return _folded(AffineModExpr, lhs, rhs, 0)
        inner = _with_constant(lhs, AffineModExpr)
        if isinstance(lhs, AffineAddExpr) and not lhs.lhs.largest_known_divisor % modulus:
            lhs = lhs.rhs
        elif isinstance(lhs, AffineAddExpr) and not lhs.rhs.largest_known_divisor % modulus:
            lhs = lhs.lhs
        elif inner and inner[1] > 0 and not inner[1] % modulus:
            lhs = inner[0]
        else:
            break
    return intern(AffineModExpr, lhs._context, lhs, rhs)


_Sum = dict[AffineExpr | None, int]
"""The coefficient of each dimension, symbol or local term. The constant is under None."""


class _CannotFlattenError(Exception):
    pass


class _Flattener:
    """Divisions and products of unknowns become local terms, in the order in which they are met."""

    def __init__(self, expr: AffineExpr) -> None:
        self._zero = AffineExpr.get_constant(0, expr._context)
        self.locals: dict[AffineExpr, int] = {}

    def flatten(self, expr: AffineExpr) -> _Sum:
        return expr.reduce(self._leaf, self._combine)

    @staticmethod
    def _leaf(expr: AffineExpr) -> _Sum:
        return _scaled({None: 1}, expr.value) if isinstance(expr, AffineConstantExpr) else {expr: 1}

    def _combine(self, expr: AffineBinaryExpr, lhs: _Sum, rhs: _Sum) -> _Sum:
        if isinstance(expr, AffineAddExpr):
            return _added(lhs, rhs)
        if not isinstance(expr.rhs, AffineConstantExpr):
            return self._local(expr.get(self.rebuild(lhs), self.rebuild(rhs)))
        constant = expr.rhs.value
        if isinstance(expr, AffineMulExpr):
            return _scaled(lhs, constant)
        if constant <= 0:
            raise _CannotFlattenError
        common = math.gcd(constant, *lhs.values())
        dividend, divisor = {term: factor // common for term, factor in lhs.items()}, constant // common
        if isinstance(expr, AffineModExpr):
            if divisor == 1:
                return {}
            return _added(lhs, _scaled(self._local(self.rebuild(dividend) // divisor), -constant))
        if divisor == 1:
            return dividend
        rebuilt = self.rebuild(dividend)
        return self._local(rebuilt.ceil_div(divisor) if isinstance(expr, AffineCeilDivExpr) else rebuilt // divisor)

    def _local(self, term: AffineExpr) -> _Sum:
        if isinstance(term, AffineBinaryExpr):
            self.locals.setdefault(term, len(self.locals))
        return self._leaf(term)

    def _rank(self, term: AffineExpr | None) -> tuple[int, int]:
        if isinstance(term, AffineDimExpr | AffineSymbolExpr):
            return isinstance(term, AffineSymbolExpr), term.position
        return (3, 0) if term is None else (2, self.locals[term])

    def _semi_affine_rank(self, term: AffineExpr | None) -> tuple[float, int, int]:
        """Terms are grouped by the position that they start with. Compound ones come last."""
        if isinstance(term, AffineDimExpr | AffineSymbolExpr):
            return term.position, 0 if isinstance(term, AffineDimExpr) else 3, 0
        if isinstance(term, AffineBinaryExpr) and not isinstance(term.rhs, AffineBinaryExpr):
            if isinstance(term.lhs, AffineSymbolExpr):
                return term.lhs.position, 4, self.locals[term]
            if isinstance(term.lhs, AffineDimExpr):
                if isinstance(term.rhs, AffineSymbolExpr):
                    return term.lhs.position, 2, term.rhs.position
                return term.lhs.position, 1, -self.locals[term]
        return math.inf, *self._rank(term)

    def rebuild(self, flat: _Sum, *, semi_affine: bool = False) -> AffineExpr:
        terms = sorted(flat, key=self._rank)
        total: AffineExpr = self._zero
        for term in sorted(terms, key=self._semi_affine_rank) if semi_affine else terms:
            total += flat[term] if term is None else term * flat[term]
        return total


def _added(lhs: _Sum, rhs: _Sum) -> _Sum:
    total = {term: lhs.get(term, 0) + rhs.get(term, 0) for term in (*lhs, *rhs)}
    return {term: factor for term, factor in total.items() if factor}


def _scaled(flat: _Sum, factor: int) -> _Sum:
    return {term: coefficient * factor for term, coefficient in flat.items()} if factor else {}


class _Quotient(NamedTuple):
    expr: AffineExpr
    is_exact: bool = True


def _divided_by_symbol(expr: AffineExpr, symbol: AffineExpr, rounding: type[AffineBinaryExpr]) -> AffineExpr | None:
    """`expr / symbol`, if the symbol cancels. Divisions that round the same way commute, so it may be under those."""

    def leaf(node: AffineExpr) -> _Quotient | None:
        if node is symbol:
            return _Quotient(AffineExpr.get_constant(1, node._context))
        return _Quotient(node) if isinstance(node, AffineConstantExpr) and not node.value else None

    def combine(node: AffineBinaryExpr, lhs: _Quotient | None, rhs: _Quotient | None) -> _Quotient | None:
        if isinstance(node, AffineMulExpr):
            if lhs and lhs.is_exact:
                return _Quotient(lhs.expr * node.rhs)
            return _Quotient(node.lhs * rhs.expr) if rhs and rhs.is_exact else None
        if not isinstance(node, AffineAddExpr | AffineModExpr):
            return _Quotient(node.get(lhs.expr, node.rhs), False) if lhs and isinstance(node, rounding) else None
        # Two terms that are each rounded may together carry.
        if lhs and rhs and lhs.is_exact + rhs.is_exact >= (1 if isinstance(node, AffineAddExpr) else 2):
            return _Quotient(node.get(lhs.expr, rhs.expr), lhs.is_exact and rhs.is_exact)
        return None

    quotient = expr.reduce(leaf, combine)
    return None if quotient is None else quotient.expr


def _is_rounded_to(expr: AffineExpr, modulus: AffineExpr) -> bool:
    """Whether `expr` is e - e mod modulus."""
    if not isinstance(expr, AffineAddExpr):
        return False
    remainders = [node for node in expr.walk() if isinstance(node, AffineModExpr) and node.rhs is modulus]
    try:
        return any(not _Flattener(expr).flatten(expr + remainder - remainder.lhs) for remainder in remainders)
    except _CannotFlattenError:
        return False


def _cancel_symbols(node: AffineBinaryExpr, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    divides_by_symbol = isinstance(rhs, AffineSymbolExpr) and not isinstance(node, AffineAddExpr | AffineMulExpr)
    quotient = _divided_by_symbol(lhs, rhs, type(node)) if divides_by_symbol else None
    if isinstance(node, AffineModExpr) and (quotient is not None or _is_rounded_to(lhs, rhs)):
        return lhs * 0
    return node.get(lhs, rhs) if quotient is None else quotient


@memoized
def _flattened_and_rebuilt(expr: AffineExpr) -> AffineExpr:
    flattener = _Flattener(expr)
    try:
        if not expr.is_pure_affine:
            expr = expr.reduce(lambda leaf: leaf, _cancel_symbols)
        flat = flattener.flatten(expr)
        rebuilt = flattener.rebuild(flat)
        return rebuilt if expr.is_pure_affine or rebuilt is expr else flattener.rebuild(flat, semi_affine=True)
    except (_CannotFlattenError, ValueError):  # the latter for a coefficient beyond 64 bits
        return expr
