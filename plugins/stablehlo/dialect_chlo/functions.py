"""Special functions, element by element."""

from collections.abc import Sequence

from dialect_chlo.attributes import CHLO
from dialect_stablehlo.base import TensorOp, reported
from dialect_stablehlo.constraints import (
    IntTensor,
    MaybeUnrankedTensor,
    Takes,
    boolean,
    complex_,
    floating,
    integer,
    maybe_unranked_tensor_of,
)
from dialect_stablehlo.shapes import common_shape, require, types_fit
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Result
from dialecta.ir import RankedTensorType, Type

FLOATS = Takes(floating, maybe_unranked_tensor_of)
INEXACT = Takes(floating | complex_, maybe_unranked_tensor_of)
BITS = Takes(boolean | integer, maybe_unranked_tensor_of)


class ChloOp(TensorOp, dialect=CHLO, traits=[ext.NoMemoryEffect]):
    """An op of CHLO that has no effects."""


class _Function(ChloOp):
    result: Result[MaybeUnrankedTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        first, *others = self.operands.types
        require(all(types_fit(first, other) for other in others), "requires compatible types for all operands")
        return [first]

    @reported
    def verify_invariants(self) -> None:
        ranked = [type for type in (*self.operands.types, self.result.type) if isinstance(type, RankedTensorType)]
        if ranked:
            common_shape(ranked, "requires compatible shapes for all operands and results")


class _Unary(_Function, traits=[INEXACT], format="$operand attr-dict `:` type($operand) `->` type($result)"):
    operand: Operand[MaybeUnrankedTensor]

    def verify_signature(self) -> None:
        if self.operand.type.has_rank != self.result.type.has_rank:
            raise self.error("all non-scalar operands/results must have the same shape and base type")


class _Test(_Unary, traits=[FLOATS]):
    def infer_result_types(self) -> Sequence[Type]:
        return [ext.with_i1_elements(self.operand.type)]


class _Binary(_Function, traits=[FLOATS], format="operands attr-dict `:` type(operands) `->` type($result)"):
    pass


class AcosOp(_Unary, name="acos"):
    """The inverse cosine."""


class AcoshOp(_Unary, name="acosh"):
    """The inverse hyperbolic cosine."""


class AsinOp(_Unary, name="asin"):
    """The inverse sine."""


class AsinhOp(_Unary, name="asinh"):
    """The inverse hyperbolic sine."""


class AtanOp(_Unary, name="atan"):
    """The inverse tangent."""


class AtanhOp(_Unary, name="atanh"):
    """The inverse hyperbolic tangent."""


class AsinAcosKernelOp(_Unary, name="_asin_acos_kernel", traits=[Takes(complex_, maybe_unranked_tensor_of)]):
    """The part that the complex inverse sine and cosine have in common."""


class BesselI1eOp(_Unary, name="bessel_i1e"):
    """The modified Bessel function of order 1, scaled by exp(−|x|)."""


class ConjOp(_Unary, name="conj"):
    """The complex conjugate."""


class CoshOp(_Unary, name="cosh"):
    """The hyperbolic cosine."""


class SinhOp(_Unary, name="sinh"):
    """The hyperbolic sine."""


class TanOp(_Unary, name="tan"):
    """The tangent."""


class SquareOp(_Unary, name="square"):
    """x²"""


class DigammaOp(_Unary, name="digamma", traits=[FLOATS]):
    """The derivative of `lgamma`."""


class LgammaOp(_Unary, name="lgamma", traits=[FLOATS]):
    """log |Γ(x)|"""


class ErfOp(_Unary, name="erf", traits=[FLOATS]):
    """The error function."""


class ErfcOp(_Unary, name="erfc", traits=[FLOATS]):
    """1 − erf(x)"""


class ErfInvOp(_Unary, name="erf_inv", traits=[FLOATS]):
    """The inverse of the error function."""


class IsInfOp(_Test, name="is_inf"):
    """Whether an element is infinite."""


class IsNegInfOp(_Test, name="is_neg_inf"):
    """Whether an element is −∞."""


class IsPosInfOp(_Test, name="is_pos_inf"):
    """Whether an element is +∞."""


class MulhiOp(_Binary, name="mulhi", traits=[Takes(integer)]):
    """The high half of the product."""

    lhs: Operand[IntTensor]
    rhs: Operand[IntTensor]
    result: Result[IntTensor] = ext.result(infer_type=True)


class NextAfterOp(_Binary, name="next_after"):
    """The float next to `x` in the direction of `y`."""

    x: Operand[MaybeUnrankedTensor]
    y: Operand[MaybeUnrankedTensor]


class PolygammaOp(_Binary, name="polygamma"):
    """The `n`th derivative of `digamma`."""

    n: Operand[MaybeUnrankedTensor]
    x: Operand[MaybeUnrankedTensor]


class ZetaOp(_Binary, name="zeta"):
    """Hurwitz's zeta function."""

    x: Operand[MaybeUnrankedTensor]
    q: Operand[MaybeUnrankedTensor]
