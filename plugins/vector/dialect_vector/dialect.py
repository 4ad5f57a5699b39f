"""The dialect, its attributes, and the bases of its ops."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from dialect_arith import Arith
from dialecta.dialects import ext
from dialecta.dialects.ext import Folded
from dialecta.ir import (
    Attribute,
    FloatType,
    IndexType,
    IntegerType,
    Operation,
    Type,
    Value,
    VectorType,
    element_type_or_self,
)

_Rule = TypeVar("_Rule", bound=Callable[[Any], Folded])

POISON_INDEX = -1
"""In a position or a shuffle mask, selects poison."""


class Vector(ext.Dialect, name="vector"):
    """Operations on n-dimensional vectors."""

    dependent_dialects = ("arith", "ub")
    patterns_module = "dialect_vector.patterns"
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        return Arith.materialize_constant(value, type)


class CombiningKind(ext.Enum, summary="Kind of combining function for contractions and reductions"):
    """How a reduction or a contraction combines two elements."""

    ADD = 0, "add"
    MUL = 1, "mul"
    MINUI = 2, "minui"
    MINSI = 3, "minsi"
    MINNUMF = 4, "minnumf"
    MAXUI = 5, "maxui"
    MAXSI = 6, "maxsi"
    MAXNUMF = 7, "maxnumf"
    AND = 8, "and"
    OR = 9, "or"
    XOR = 10, "xor"
    MAXIMUMF = 12, "maximumf"
    MINIMUMF = 11, "minimumf"

    def supports(self, element: Type) -> bool:
        """Whether it can combine numbers of this type."""
        if self in (CombiningKind.ADD, CombiningKind.MUL):
            return isinstance(element, IntegerType | IndexType | FloatType)
        return isinstance(element, FloatType if self.name.endswith("F") else IntegerType | IndexType)


class IteratorType(ext.Enum, summary="Iterator type"):
    """Whether a contraction keeps a dimension, or combines along it."""

    parallel, reduction = range(2)


class PrintPunctuation(ext.Enum, summary="Punctuation for separating vectors or vector elements"):
    """What `vector.print` writes after its operand, or in place of one."""

    NoPunctuation = 0, "no_punctuation"
    NewLine = 1, "newline"
    Comma = 2, "comma"
    Open = 3, "open"
    Close = 4, "close"


class CombiningKindAttr(ext.Attribute, dialect=Vector, name="kind"):
    """How a reduction combines two elements."""

    summary = "Kind of combining function for contractions and reductions"
    value: CombiningKind


class IteratorTypeAttr(ext.Attribute, dialect=Vector, name="iterator_type"):
    """Whether a dimension of a contraction is kept or reduced."""

    summary = "Iterator type"
    value: IteratorType


class PrintPunctuationAttr(ext.Attribute, dialect=Vector, name="punctuation"):
    """What `vector.print` writes after its operand."""

    summary = "Punctuation for separating vectors or vector elements"
    value: PrintPunctuation


class VectorOp(ext.Operation, dialect=Vector):
    """An op of this dialect."""

    def require_same_elements(self, subject: str, first: Value, second: Value) -> None:
        if element_type_or_self(first.type) != element_type_or_self(second.type):
            raise self.error(f"failed to verify that {subject} have same element type")


class FoldedByRules(VectorOp):
    """An op whose folds are in `dialect_vector.folds`, because these ops all look through one another."""

    fold_rules: ClassVar[tuple[Callable[[Any], Folded], ...]] = ()

    @classmethod
    def fold_rule(cls, rule: _Rule) -> _Rule:
        """Decorates a fold of this op. Folds are tried in the order of their declaration."""
        cls.fold_rules += (rule,)
        return rule

    def fold(self) -> Folded:
        for rule in self.fold_rules:
            if (folded := rule(self)) is not None:
                return folded
        return None


class MaskableOpInterface(ext.OpInterface):
    """An op that `vector.mask` can hold."""

    supports_passthru: ClassVar[bool] = False

    def expected_mask_type(self) -> VectorType:
        """The type that a mask of this op must have."""
        raise NotImplementedError

    @property
    def masking_op(self) -> "MaskingOpInterface | None":
        return MaskingOpInterface.of(self.this_op.parent)


class MaskingOpInterface(ext.OpInterface):
    """An op that limits the one inside it to the lanes of a mask."""

    @property
    def mask_value(self) -> Value:
        raise NotImplementedError
