"""What the memref ops tell the affine ops about a buffer."""

from collections.abc import Sequence

from dialect_affine.buffers import BufferOriginOpInterface
from dialect_affine.extensions import BUFFER_ORIGINS
from dialect_memref import AllocOp, CastOp, GetGlobalOp, GlobalOp, SubViewOp, ViewOp
from dialecta.dialects import ext
from dialecta.ir import Attribute, SymbolTable, Value


@BUFFER_ORIGINS.implements(BufferOriginOpInterface, CastOp)
class _Cast(ext.Model[CastOp], BufferOriginOpInterface):
    @property
    def cast_source(self) -> Value | None:
        return self.op.operands[0] if len(self.op.operands) == 1 else None  # it may not be verified yet


@BUFFER_ORIGINS.implements(BufferOriginOpInterface, AllocOp, SubViewOp, ViewOp)
class _Sized(ext.Model[AllocOp | SubViewOp | ViewOp], BufferOriginOpInterface):
    @property
    def dynamic_sizes(self) -> Sequence[Value]:
        return self.op.dynamicSizes if isinstance(self.op, AllocOp) else self.op.sizes


@BUFFER_ORIGINS.implements(BufferOriginOpInterface, GetGlobalOp)
class _Global(ext.Model[GetGlobalOp], BufferOriginOpInterface):
    @property
    def constant_contents(self) -> Attribute | None:
        holder = SymbolTable.lookup_nearest(self.op, self.op.name)
        return holder.initial_value if isinstance(holder, GlobalOp) and holder.constant else None
