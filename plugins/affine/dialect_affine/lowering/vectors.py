"""Lowers the accesses to vectors."""

import dialect_vector as vector
from dialect_affine.extensions import VECTOR_LOWERING
from dialect_affine.lowering.memory import VectorAccessLoweringInterface
from dialect_affine.memory_ops import AffineVectorLoadOp, AffineVectorStoreOp
from dialecta.dialects import ext
from dialecta.ir import Operation, Value


@VECTOR_LOWERING.implements(VectorAccessLoweringInterface, AffineVectorLoadOp, AffineVectorStoreOp)
class _VectorAccess(ext.Model[AffineVectorLoadOp | AffineVectorStoreOp], VectorAccessLoweringInterface):
    def build_vector_access(self, indices: list[Value]) -> Operation:
        if isinstance(self.op, AffineVectorLoadOp):
            return vector.LoadOp(self.op.result.type, self.op.memref, indices)
        return vector.StoreOp(self.op.value, self.op.memref, indices)
