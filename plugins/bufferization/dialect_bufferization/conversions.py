"""The conversions between a tensor and its buffer."""

from typing import Annotated

from dialect_bufferization.dialect import Bufferization
from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind, Operand, Result
from dialecta.ir import BaseMemRefType, ShapedType, TensorType

_Buffer = Annotated[BaseMemRefType, ext.instance_of(BaseMemRefType, "BufferLikeType instance")]
_Tensor = Annotated[TensorType, ext.instance_of(TensorType, "TensorLikeType instance")]


class _Conversion(ext.Operation, dialect=Bufferization):
    def verify_signature(self) -> None:
        first, second = [ShapedType(value.type) for value in (self.operands[0], self.results[0])]
        if first.has_rank != second.has_rank or (first.has_rank and first.shape != second.shape):
            self._refuse("shapes do not match")
        if first.element_type != second.element_type:
            self._refuse("element types do not match")

    def _refuse(self, reason: str) -> None:
        self.context.emit(self.error(reason, prefix=False).diagnostic, self)
        raise self.error("failed to verify that specified tensor and buffer types match")


class ToTensorOp(
    _Conversion,
    name="to_tensor",
    format="$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)",
):
    """The elements that a buffer holds now, as a tensor."""

    result: Result[_Tensor]
    buffer: Operand[Annotated[_Buffer, EffectKind.READ]]
    restrict: bool = ext.attribute(default=False, kw_only=True)
    writable: bool = ext.attribute(default=False, kw_only=True)

    def fold(self) -> ext.Folded:
        """to_tensor(to_buffer(x)) → x, if nothing between them could write to the buffer"""
        inner = self.buffer.owner
        if not isinstance(inner, ToBufferOp) or inner.next_op is not self:
            return None
        return inner.tensor if inner.tensor.type is self.result.type else None


class ToBufferOp(
    _Conversion,
    name="to_buffer",
    traits=[ext.Pure],
    format="$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
):
    """The buffer that will hold a tensor."""

    buffer: Result[_Buffer]
    tensor: Operand[_Tensor]
    read_only: bool = ext.attribute(default=False, kw_only=True)

    def fold(self) -> ext.Folded:
        """to_buffer(to_tensor(x)) → x"""
        inner = self.tensor.owner
        return inner.buffer if isinstance(inner, ToTensorOp) and inner.buffer.type is self.buffer.type else None
