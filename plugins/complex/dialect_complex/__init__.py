"""The complex dialect."""

from dialect_complex import patterns
from dialect_complex.arithmetic_ops import (
    AddOp,
    Atan2Op,
    ConjOp,
    CosOp,
    DivOp,
    EqualOp,
    Expm1Op,
    ExpOp,
    Log1pOp,
    LogOp,
    MulOp,
    NegOp,
    NotEqualOp,
    PowiOp,
    PowOp,
    RsqrtOp,
    SignOp,
    SinOp,
    SqrtOp,
    SubOp,
    TanhOp,
    TanOp,
)
from dialect_complex.dialect import Complex, ConstantOp, NumberAttr
from dialect_complex.part_ops import AbsOp, AngleOp, BitcastOp, CreateOp, ImOp, ReOp
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = [
    "AbsOp",
    "AddOp",
    "AngleOp",
    "Atan2Op",
    "BitcastOp",
    "Complex",
    "ConjOp",
    "ConstantOp",
    "CosOp",
    "CreateOp",
    "DivOp",
    "EqualOp",
    "ExpOp",
    "Expm1Op",
    "ImOp",
    "Log1pOp",
    "LogOp",
    "MulOp",
    "NegOp",
    "NotEqualOp",
    "NumberAttr",
    "PowOp",
    "PowiOp",
    "ReOp",
    "RsqrtOp",
    "SignOp",
    "SinOp",
    "SqrtOp",
    "SubOp",
    "TanOp",
    "TanhOp",
    "patterns",
]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(Complex)
