"""Takes the affine arithmetic that computes a map's operands into the map."""

from collections.abc import Callable, Sequence

from dialect_affine.arithmetic_ops import AffineApplyOp
from dialect_affine.bound_maps import BoundMap, is_expressible, is_small, undefined_division
from dialect_affine.index_ops import AffineDelinearizeIndexOp
from dialecta.dialects import ext
from dialecta.ir import AffineAddExpr, AffineExpr, AffineMap, Value


def _terms(expr: AffineExpr) -> list[AffineExpr]:
    terms = []
    while isinstance(expr, AffineAddExpr):
        terms.append(expr.rhs)
        expr = expr.lhs
    return [expr, *reversed(terms)]


@ext.memoized
def _replaced(expr: AffineExpr, old: AffineExpr, new: AffineExpr) -> AffineExpr:
    return expr.substitute({old: new}.get)


class _Composer:
    """An input that has been replaced keeps its position, as None, so that nothing is renumbered until the end."""

    def __init__(self, bound: BoundMap) -> None:
        self.context = bound.map.context
        self.results = bound.map.results
        self.dims: list[Value | None] = [*bound.dims]
        self.symbols: list[Value | None] = [*bound.symbols]
        self._too_large: set[Value | None] = set()

    def _input(self, values: Sequence[Value | None], position: int) -> AffineExpr:
        return (AffineExpr.get_dim if values is self.dims else AffineExpr.get_symbol)(position, self.context)

    def _replace(self, replacements: dict[AffineExpr, AffineExpr]) -> None:
        self.results = [expr.substitute(replacements.get) for expr in self.results]

    def step(self) -> bool:
        """Absorbs the first input that can be."""
        for values in (self.dims, self.symbols):
            for position, value in enumerate(values):
                maker = None if value is None else value.owner
                if isinstance(maker, AffineApplyOp) and value not in self._too_large and not _uses_itself(maker):
                    if self._absorb(self._input(values, position), maker.bound_map.canonicalized()):
                        values[position] = None
                        return True
                    self._too_large.add(value)
                if isinstance(maker, AffineDelinearizeIndexOp) and value is ext.as_value(maker.multi_index[-1]):
                    if self._cancel(maker):
                        return True
        return False

    def _absorb(self, input: AffineExpr, definition: BoundMap) -> bool:
        (expr,) = definition.shifted_results(len(self.dims), len(self.symbols))
        results = [_replaced(result, input, expr) for result in self.results]
        changed = [new for new, old in zip(results, self.results, strict=True) if new is not old]
        if not all(is_small(new) and is_expressible(new) and not undefined_division(new) for new in changed):
            return False
        self.results = results
        self.dims += definition.dims
        self.symbols += definition.symbols
        return True

    def _cancel(self, digits: AffineDelinearizeIndexOp) -> bool:
        """The sum of all the digits of x, each times its stride → x"""
        places = {value: (values, at) for values in (self.dims, self.symbols) for at, value in enumerate(values)}
        found = [places[digit] for digit in ext.as_values(digits.multi_index) if digit in places]
        if digits.dynamic_basis or len(found) < len(digits.multi_index):
            return False
        wanted, stride = [], 1
        for place, size in zip(reversed(found), reversed(digits.padded_basis), strict=True):
            wanted.append(self._input(*place) * ext.to_signed(stride, 64))
            stride *= size if isinstance(size, int) else 1
        home = self.dims if all(values is self.dims for values, _ in found) else self.symbols
        whole, replacements = self._input(home, len(home)), dict[AffineExpr, AffineExpr]()
        for node in [node for expr in self.results for node in expr.walk() if isinstance(node, AffineAddExpr)]:
            terms = _terms(node)[::-1]
            if all(term in terms for term in wanted):
                for term in wanted:
                    terms.remove(term)
                replacements[node] = sum(reversed(terms), whole)
        if not replacements:
            return False
        home.append(ext.as_value(digits.linear_index))
        self._replace(replacements)
        used = {node for expr in self.results for node in expr.walk()}
        for values, position in found:
            if self._input(values, position) not in used:
                values[position] = None
        return True

    def finish(self) -> BoundMap:
        map = AffineMap.get(len(self.dims), len(self.symbols), self.results, self.context)
        return BoundMap.of_indices(map, [0 if value is None else value for value in (*self.dims, *self.symbols)])


def _uses_itself(root: AffineApplyOp) -> bool:
    """Only in a graph region, or in a block that is never reached, can a chain of ops be a cycle."""
    if not root.attached or all(_precedes(operand, root) for operand in root.operands):
        return False
    pending, seen = [root], set[AffineApplyOp]()
    while pending:
        for maker in [operand.owner for operand in pending.pop().operands]:
            if isinstance(maker, AffineApplyOp) and maker not in seen:
                seen.add(maker)
                pending.append(maker)
    return root in seen


def _precedes(value: Value, op: AffineApplyOp) -> bool:
    maker = value.owner
    if not isinstance(maker, AffineApplyOp) or not maker.attached:
        return True
    return maker.is_before_in_block(op) if maker.block is op.block else maker.block.region is not op.block.region


def is_composable(bound: BoundMap) -> bool:
    """Whether an operand comes from an op that `composed` may take in."""
    for operand in bound.operands:
        if isinstance(operand.owner, (AffineApplyOp, AffineDelinearizeIndexOp)):
            return True
    return False


def composed(bound: BoundMap) -> BoundMap:
    """An equal map, in canonical form, that takes in the `affine.apply` ops among its operands while it stays small."""
    if is_composable(bound) and bound.map.n_results:
        composer = _Composer(bound)
        while composer.step():
            pass
        bound = composer.finish()
    return bound.canonicalized().simplified()


def improved(bound: BoundMap, simplify: Callable[[BoundMap], BoundMap]) -> BoundMap:
    """`simplify(bound)`, unless simplifying further leads back: a semi-affine sum may alternate between orders."""
    simpler = later = simplify(bound)
    seen = [bound]
    while later not in seen and not all(expr.is_pure_affine for expr in later.map.results):
        seen.append(later)
        later = simplify(later)
    return bound if later == bound else simpler


def has_applied_operand(bound: BoundMap) -> bool:
    return any(isinstance(operand.owner, AffineApplyOp) for operand in bound.operands)
