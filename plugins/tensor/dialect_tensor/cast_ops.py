"""Casts, and how other ops look through them."""

from collections.abc import Sequence
from typing import Annotated

from dialect_shaping import is_as_static
from dialect_tensor.dialect import AnyTensor, TensorOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Pure, Result
from dialecta.ir import Operation, RankedTensorType, TensorType, Type, Value, shapes_are_compatible

_FORMAT = "$source attr-dict `:` type($source) `to` type($dest)"
_number = (ext.any_integer | ext.any_float).described(
    "signless integer or unsigned integer or signed integer or floating-point"
)
_Numbers = Annotated[TensorType, ext.tensor_of(_number)]


class BitcastOp(TensorOp, ext.CastOpInterface, name="bitcast", traits=[Pure], format=_FORMAT):
    """Reads the bits of each element as another type of the same width."""

    dest: Result[_Numbers]
    source: Operand[_Numbers]

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        types = [*inputs, *outputs]
        widths = {getattr(type.element_type, "width", None) for type in types if isinstance(type, TensorType)}
        return len(widths) == 1 and shapes_are_compatible(types)


class CastOp(TensorOp, ext.CastOpInterface, name="cast", traits=[Pure], format=_FORMAT):
    """The same tensor, under a type that says more or less about its shape."""

    dest: Result[AnyTensor]
    source: Operand[AnyTensor]

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        types = [*inputs, *outputs]
        elements = {type.element_type if isinstance(type, TensorType) else None for type in types}
        return len(elements) == 1 and None not in elements and shapes_are_compatible(types)

    def result_names(self) -> Sequence[str]:
        return ["cast"]

    def is_speculatable(self) -> bool:
        """A size that it adds may be wrong, and the ops after it trust that size."""
        return self.can_fold_into_consumer

    @property
    def can_fold_into_consumer(self) -> bool:
        """Whether the cast only forgets sizes."""
        return preserves_static_information(self.dest.type, self.source.type)

    @property
    def can_fold_into_producer(self) -> bool:
        """Whether the cast only adds sizes."""
        return preserves_static_information(self.source.type, self.dest.type)


class KeepsCastOperands(ext.OpInterface):
    """Exempts a destination-style op from the rewrite that gives such ops the sources of their cast operands."""

    @property
    def keeps_cast_operands(self) -> bool:
        return True


def preserves_static_information(source: Type, target: Type) -> bool:
    """Whether both are ranked tensors that differ at most in sizes that only `target` knows."""
    return (
        isinstance(source, RankedTensorType)
        and isinstance(target, RankedTensorType)
        and source.element_type == target.element_type
        and source.encoding == target.encoding
        and is_as_static(target.shape, source.shape)
    )


def refined_source(value: Value) -> Value:
    """The source of the cast that gives `value`, if that only forgets sizes; otherwise `value`."""
    cast = value.owner
    return cast.source if isinstance(cast, CastOp) and cast.can_fold_into_consumer else value


def fold_cast_operands(op: Operation) -> bool | None:
    """op(cast(x)) → op(x) in place, where the cast only forgets sizes"""
    operands = list(op.operands)
    refined = list(map(refined_source, operands))
    if refined == operands:
        return None
    op.set_operands(refined)
    return True


def cast_to(type: Type, value: Value) -> Value:
    """Builds a cast, unless `value` has that type."""
    return value if value.type is type else CastOp(type, value).dest
