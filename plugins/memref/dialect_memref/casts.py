"""Casts, which change what a type says of a buffer, and the fold that looks through them."""

from collections.abc import Sequence

from dialect_memref.dialect import NamesResult
from dialect_memref.layouts import strided_layout
from dialect_shaping import ViewLikeOpInterface, are_compatible_shapes, is_as_static
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Result
from dialecta.ir import BaseMemRefType, MemRefType, Operation, Type, Value


class _Cast(
    NamesResult,
    ext.CastOpInterface,
    ViewLikeOpInterface,
    traits=[ext.Pure],
    format="$source attr-dict `:` type($source) `to` type($dest)",
):
    dest: Result[BaseMemRefType]
    source: Operand[BaseMemRefType]

    def fold(self) -> ext.Folded:
        """cast(cast(x)) → cast(x)"""
        inner = self.source.owner
        if not isinstance(inner, type(self)) or not self.may_skip(inner.source.type):
            return None
        self.source = inner.source
        return True

    def may_skip(self, original: Type) -> bool:
        return self.are_cast_compatible([original], [self.dest.type])


class CastOp(_Cast, name="cast"):
    """Adds or forgets static knowledge of the rank, the sizes, the strides or the offset."""

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        (source,), (dest,) = inputs, outputs
        if not (isinstance(source, BaseMemRefType) and isinstance(dest, BaseMemRefType)):
            return False
        if source.element_type != dest.element_type or source.memory_space != dest.memory_space:
            return False
        if not (isinstance(source, MemRefType) and isinstance(dest, MemRefType)):
            return source.has_rank or dest.has_rank
        if not are_compatible_shapes(source.shape, dest.shape):
            return False
        if source.layout is dest.layout:
            return True
        first, second = _layout_numbers(source), _layout_numbers(dest)
        return first is not None and second is not None and are_compatible_shapes(first, second)

    def may_skip(self, original: Type) -> bool:
        return isinstance(original, MemRefType) and super().may_skip(original)

    @property
    def only_forgets(self) -> bool:
        """Whether both types are ranked and strided, and the source's says all that the result's does."""
        source, dest = self.source.type, self.dest.type
        if not (isinstance(source, MemRefType) and isinstance(dest, MemRefType)):
            return False
        first, second = _layout_numbers(source), _layout_numbers(dest)
        if first is None or second is None:
            return False
        return is_as_static(source.shape + first, dest.shape + second)


def _layout_numbers(type: MemRefType) -> list[int] | None:
    layout = strided_layout(type)
    return None if layout is None else [*layout.strides, layout.offset]


class MemorySpaceCastOp(_Cast, name="memory_space_cast"):
    """The same buffer, addressed in another memory space."""

    def result_names(self) -> Sequence[str]:
        return ["memspacecast"]

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        (source,), (dest,) = inputs, outputs
        if not (isinstance(source, BaseMemRefType) and isinstance(dest, BaseMemRefType)):
            return False
        if source.element_type != dest.element_type:
            return False
        if isinstance(source, MemRefType) and isinstance(dest, MemRefType):
            return source.shape == dest.shape and source.layout is dest.layout
        return not (source.has_rank or dest.has_rank)


def fold_memref_casts(op: Operation, *, keep: Value | None = None) -> bool | None:
    """Makes `op` use what its operands, other than `keep`, are cast from, if that is ranked. A result for `fold`."""
    changed = None
    for position, operand in enumerate(op.operands):
        cast = operand.owner
        if isinstance(cast, CastOp) and operand is not keep and cast.source.type.has_rank:
            op.operands[position], changed = cast.source, True
    return changed


def more_static_source(value: Value) -> Value[MemRefType] | None:
    """What `value` is cast from, if the cast only forgets."""
    cast = value.owner
    return cast.source if isinstance(cast, CastOp) and cast.only_forgets else None  # type: ignore[return-value]


def cast_to(type: Type, value: Value) -> Value:
    """Builds a cast, unless the value has that type."""
    return value if value.type is type else CastOp(type, value).dest
