"""The dialect, and what its ops share."""

from collections.abc import Sequence
from typing import Annotated

from dialect_arith import Arith
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, TypeFrom
from dialecta.ir import (
    Attribute,
    ComplexType,
    DenseElementsAttr,
    IndexType,
    Operation,
    RankedTensorType,
    TensorType,
    Type,
    Value,
)

Index = Annotated[IndexType, ext.index]
AnyTensor = Annotated[TensorType, ext.tensor_of(ext.any_type)]
Ranked = Annotated[RankedTensorType, ext.ranked_tensor_of(ext.any_type)]


class Tensor(ext.Dialect, name="tensor"):
    """Operations on tensors that hold for any element type."""

    dependent_dialects = ("arith",)
    patterns_module = "dialect_tensor.patterns"
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        if isinstance(type, ComplexType):
            return type.context.dialects["complex"].materialize_constant(value, type)
        return Arith.materialize_constant(value, type)


class TensorOp(ext.Operation, dialect=Tensor):
    """An op of this dialect."""

    def has_static_shapes(self) -> bool:
        """Whether the verifier has seen every size. Sizes that disagree only at run time are undefined behaviour."""
        types = [*self.operands.types, *self.results.types]
        return all(type.has_static_shape for type in types if isinstance(type, TensorType))

    def require_dynamic_sizes(self, type: RankedTensorType, sizes: Sequence[Value]) -> None:
        if len(sizes) != type.num_dynamic_dims:
            raise self.error(f"incorrect number of dynamic sizes, has {len(sizes)}, expected {type.num_dynamic_dims}")


class YieldOp(
    TensorOp,
    name="yield",
    traits=[ext.Pure, ext.ReturnLike, ext.HasParent("tensor.generate", "tensor.pad")],
    format="$value attr-dict `:` type($value)",
):
    """Gives one element of a `tensor.generate` or a `tensor.pad`."""

    value: Operand[Type]


def element_of(field: str, summary: str) -> TypeFrom:
    return TypeFrom(field, lambda type: type.element_type, summary)


def resized_splat(source: Value, type: TensorType) -> DenseElementsAttr | None:
    """The constant of `type` that any selection from `source` gives, if that is a splat."""
    constant = source.constant
    if isinstance(constant, DenseElementsAttr) and constant.is_splat and type.has_static_shape:
        return constant.reshape(type)
    return None
