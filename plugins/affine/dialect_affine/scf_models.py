"""Lets `transform.loop.unroll`, which belongs to dialect-scf, unroll `affine.for`."""

from dialect_affine.extensions import UNROLLING
from dialect_affine.loops import AffineForOp
from dialect_affine.unrolling import unroll_by_factor
from dialect_scf.unrolling import UnrollableOpInterface
from dialecta.dialects import ext


@UNROLLING.implements(UnrollableOpInterface, AffineForOp)
class _Unrollable(ext.Model[AffineForOp], UnrollableOpInterface):
    def unroll(self, factor: int) -> None:
        unroll_by_factor(self.op, factor)
