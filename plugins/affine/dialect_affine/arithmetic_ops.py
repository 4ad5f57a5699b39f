"""The ops that evaluate a map."""

from dialect_affine.bound_maps import BoundMap
from dialect_affine.dialect import AffineOp, IndexArithmetic
from dialect_affine.scopes import is_only_dim, scope_of
from dialect_affine.syntax import parse_dims_and_symbols, print_dims_and_symbols
from dialect_ub import PoisonAttr
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, Result
from dialecta.ir import AffineMapAttr, IndexType, IntegerAttr


class Evaluation(AffineOp, traits=[ext.Pure]):
    """An op that is written `#map(%dims)[%symbols]`."""

    prints_from_signature = True
    map: Attr[AffineMapAttr]

    @property
    def bound_map(self) -> BoundMap:
        return BoundMap.of(self.map.value, self.operands)

    def is_speculatable(self) -> bool:
        return self.bound_map.is_always_defined

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.map)
        print_dims_and_symbols(printer, self.operands, self.map.value.n_dims)
        printer.print_attribute_dict(self.discardable_attributes)

    def verify_signature(self) -> None:
        if len(self.operands) != self.map.value.n_inputs:
            raise self.error("operand count and affine map dimension and symbol count must match")


class AffineApplyOp(Evaluation, IndexArithmetic, name="apply"):
    """The value of a map that has one result."""

    mapOperands: Operands[IndexType]
    result: Result[IndexType] = ext.result(infer_type=True)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        map = parser.parse_attribute_of(AffineMapAttr)
        dims, symbols = parse_dims_and_symbols(parser)
        state.attributes = {**parser.parse_attribute_dict(), "map": map}
        if (len(dims), len(symbols)) != (map.value.n_dims, map.value.n_symbols):
            raise parser.error("dimension or symbol index mismatch", state.position)
        state.operands, state.types = dims + symbols, [IndexType.get(parser.context)] * map.value.n_results

    def verify_signature(self) -> None:
        super().verify_signature()
        if self.map.value.n_results != 1:
            raise self.error("mapping must produce one value")

    def verify_invariants(self) -> None:
        if any(is_only_dim(symbol, scope_of(self)) for symbol in self.operands[self.map.value.n_dims :]):
            raise self.error("dimensional operand cannot be used as a symbol", prefix=False)

    def fold(self) -> ext.Folded:
        bound = self.bound_map
        (expr,) = bound.map.results
        if (operand := bound.operand_for(expr)) is not None:
            return operand
        try:
            value = bound.evaluate(expr)
        except ZeroDivisionError:
            return PoisonAttr.get(context=self.context)
        return None if value is None else IntegerAttr.get(self.result.type, value)


class Extremum(Evaluation):
    operands_: Operands[IndexType]
    result: Result[IndexType] = ext.result(infer_type=True)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        map = parser.parse_attribute_of(AffineMapAttr)
        dims, symbols = parse_dims_and_symbols(parser)
        state.attributes = {**parser.parse_attribute_dict(), "map": map}
        state.operands, state.types = dims + symbols, [IndexType.get(parser.context)]

    def verify_signature(self) -> None:
        super().verify_signature()
        if not self.map.value.n_results:
            raise self.error("affine map expect at least one result")

    @classmethod
    def known_index(cls, bound: BoundMap) -> ext.Index | None:
        """What the op equals for a map that is folded already, if that is a number or an operand."""
        if (values := bound.constants) is not None:
            return max(values) if issubclass(cls, AffineMaxOp) else min(values)
        is_identity = bound.map.n_results == bound.map.n_symbols == 1
        operand = bound.operand_for(bound.map.results[0]) if is_identity else None
        return operand if operand is not None and operand is bound.operands[-1] else None

    def fold(self) -> ext.Folded:
        folded = self.bound_map.folded()
        if (known := self.known_index(folded)) is not None:
            return IntegerAttr.get(self.result.type, known) if isinstance(known, int) else known
        if folded.map is self.map.value:
            return None
        self.map = folded.map
        return True


class AffineMinOp(Extremum, name="min"):
    """The least of a map's results."""


class AffineMaxOp(Extremum, name="max"):
    """The greatest of a map's results."""
