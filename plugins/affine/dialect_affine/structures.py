"""What loops and conditions share: their terminator, and their rule for inlining."""

from collections.abc import Sequence

from dialect_affine.arithmetic_ops import AffineApplyOp
from dialect_affine.dialect import AffineOp, IndexArithmetic, Structure, is_affine_scope
from dialect_affine.memory_ops import Transfer
from dialect_affine.scopes import is_valid_dim, is_valid_symbol, keeps_symbols, scope_around
from dialect_shaping import ShapedDimOpInterface
from dialecta.dialects import ext
from dialecta.dialects.ext import Operands
from dialecta.ir import Region, Type, Value
from dialecta.rewrite import is_effect_free


class AffineYieldOp(
    AffineOp,
    name="yield",
    traits=[ext.Pure, ext.ReturnLike],
    format="attr-dict ($operands^ `:` type($operands))?",
):
    """Ends the body of a loop or a branch of a condition, and passes values on."""

    operands_: Operands[Type]

    @ext.once_per_outline
    def verify_invariants(self) -> None:
        parent = self.parent
        if not isinstance(parent, Structure):
            raise self.error("only terminates affine.if/for/parallel regions")
        if len(parent.results) != len(self.operands):
            raise self.error("parent of yield must have same number of results as the yield operands")
        if parent.results.types != self.operands.types:
            raise self.error("types mismatch between yield op and its parent")


class Yielding(
    Structure, traits=[ext.ImplicitTerminator(AffineYieldOp), ext.RecursiveMemoryEffects, ext.RecursivelySpeculatable]
):
    def may_receive(self, source: Region, into: Region, arguments: Sequence[Value]) -> bool:
        """Only effects that affine analyses understand may come in, and subscripts must stay valid."""
        if not source.has_one_block:
            return False
        scope, given = scope_around(into), dict[Value, Value](zip(source.entry.arguments, arguments, strict=True))
        symbols = {own for own, value in given.items() if is_valid_symbol(value, scope)}
        dims = {own for own, value in given.items() if is_valid_dim(value, scope)}
        for op in source.entry:
            if isinstance(op, Transfer):
                if not (dims.issuperset(op.bound_map.dims) and symbols.issuperset(op.bound_map.symbols)):
                    return False
            elif op.regions or not is_effect_free(op):
                return False
            elif isinstance(op, AffineApplyOp) and any(x in dims and x not in symbols for x in op.bound_map.symbols):
                return False
            size = ShapedDimOpInterface.of(op)
            shaped = None if size is None else given.get(size.shaped_value)
            if (shaped and is_affine_scope(shaped.parent_region)) or (
                symbols.issuperset(op.operands) and keeps_symbols(op)
            ):
                symbols.update(op.results)
                dims.update(op.results)
            elif isinstance(op, IndexArithmetic) and dims.issuperset(op.operands):
                dims.update(op.results)
        return True
