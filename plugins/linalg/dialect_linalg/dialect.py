"""The dialect and its attributes."""

from dialect_arith import Arith
from dialect_linalg.enums import BinaryFn, ElementwiseKind, IteratorType, TernaryFn, TypeFn, UnaryFn
from dialecta.dialects import ext
from dialecta.ir import Attribute, Operation, Type

MEMOIZED_MAPS = "linalg.memoized_indexing_maps"


class Linalg(ext.Dialect, name="linalg"):
    """Perfect loop nests over tensors and memrefs, described by indexing maps and a scalar body."""

    dependent_dialects = ("affine", "arith", "math", "memref", "tensor")
    patterns_module = "dialect_linalg.patterns"
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        return Arith.materialize_constant(value, type)

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        if name != MEMOIZED_MAPS:
            raise op.error(f"attribute '{name}' not supported by the linalg dialect", prefix=False)


class IteratorTypeAttr(ext.Attribute, dialect=Linalg, name="iterator_type"):
    """Whether the iterations of a loop are independent."""

    value: IteratorType


class TypeFnAttr(ext.Attribute, dialect=Linalg, name="type_fn"):
    """How integers are converted to the type of the result."""

    summary = "allowed 32-bit signless integer cases: 0, 1"
    value: TypeFn


class UnaryFnAttr(ext.Attribute, dialect=Linalg, name="unary_fn"):
    """A function of one scalar."""

    value: UnaryFn


class BinaryFnAttr(ext.Attribute, dialect=Linalg, name="binary_fn"):
    """A function of two scalars."""

    value: BinaryFn


class TernaryFnAttr(ext.Attribute, dialect=Linalg, name="ternary_fn"):
    """A function of three scalars."""

    value: TernaryFn


class ElementwiseKindAttr(ext.Attribute, dialect=Linalg, name="elementwise_kind"):
    """A function of one, two or three scalars."""

    summary = f"allowed 32-bit signless integer cases: {', '.join([str(kind.value) for kind in ElementwiseKind])}"
    value: ElementwiseKind
