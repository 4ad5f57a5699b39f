"""The kinds of loops, and the scalar functions that bodies are made of."""

from dialect_linalg.opdsl.expressions import ScalarFunction
from dialecta.dialects import ext


class IteratorType(ext.Enum, summary="Iterator type"):
    """Whether a loop's trips are independent, or combined into one element."""

    parallel, reduction = range(2)


class TypeFn(ScalarFunction, ext.Enum):
    """Whether a named op converts integers as signed or as unsigned."""

    cast_signed, cast_unsigned = range(2)


class UnaryFn(ScalarFunction, ext.Enum):
    """A function of one scalar in the body of a named op."""

    exp, log, abs, ceil, floor, negf, reciprocal, round, sqrt, rsqrt, square, tanh, erf = range(13)


class BinaryFn(ScalarFunction, ext.Enum):
    """A function of two scalars in the body of a named op."""

    add, sub, mul, div, div_unsigned, max_signed, min_signed, max_unsigned, min_unsigned, powf = range(10)


class TernaryFn(ScalarFunction, ext.Enum):
    """A function of three scalars in the body of a named op."""

    select = 0


class ElementwiseKind(ext.Enum):
    """The function that `linalg.elementwise` applies."""

    exp, log, abs, ceil, floor, negf, reciprocal, round, sqrt, rsqrt, square, tanh, erf = range(13)
    add, sub, mul, div, div_unsigned, max_signed, min_signed, max_unsigned, min_unsigned, powf = range(13, 23)
    select = 23

    @property
    def arity(self) -> int:
        return 1 if self.name in UnaryFn.__members__ else 2 if self.name in BinaryFn.__members__ else 3


class WinogradConv2DFmr(ext.Enum):
    """F(m, r) computes m outputs at a time with a filter of size r."""

    F_2_3, F_4_3, F_2_5 = range(3)

    @property
    def sizes(self) -> tuple[int, int]:
        _, m, r = self.name.split("_")
        return int(m), int(r)
