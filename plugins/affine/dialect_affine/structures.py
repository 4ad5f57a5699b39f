"""What loops and conditions share: their terminator, and their rule for inlining."""

from dialect_affine.dialect import AffineOp, Structure
from dialecta.dialects import ext
from dialecta.dialects.ext import Operands
from dialecta.ir import Region, Type
from dialecta.rewrite import is_effect_free


class AffineYieldOp(
    AffineOp,
    name="yield",
    traits=[ext.Pure, ext.ReturnLike],
    format="attr-dict ($operands^ `:` type($operands))?",
):
    """Ends the body of a loop or a branch of a condition, and passes values on."""

    operands_: Operands[Type]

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
    def may_receive(self, source: Region, into: Region) -> bool:
        return source.has_one_block and all(is_effect_free(op) and not op.regions for op in source.entry)
