"""The complex dialect. Importing this registers its casters."""

from dialect_complex import (
    AbsOp as AbsOp,
    AddOp as AddOp,
    AngleOp as AngleOp,
    Atan2Op as Atan2Op,
    BitcastOp as BitcastOp,
    Complex as Complex,
    ConjOp as ConjOp,
    ConstantOp as ConstantOp,
    CosOp as CosOp,
    CreateOp as CreateOp,
    DivOp as DivOp,
    EqualOp as EqualOp,
    Expm1Op as Expm1Op,
    ExpOp as ExpOp,
    ImOp as ImOp,
    Log1pOp as Log1pOp,
    LogOp as LogOp,
    MulOp as MulOp,
    NegOp as NegOp,
    NotEqualOp as NotEqualOp,
    NumberAttr as NumberAttr,
    PowiOp as PowiOp,
    PowOp as PowOp,
    ReOp as ReOp,
    RsqrtOp as RsqrtOp,
    SignOp as SignOp,
    SinOp as SinOp,
    SqrtOp as SqrtOp,
    SubOp as SubOp,
    TanhOp as TanhOp,
    TanOp as TanOp,
)
from dialecta.dialects.ext import function_builder

_Dialect = Complex
Complex.register_casters()

abs = function_builder(AbsOp)
add = function_builder(AddOp)
angle = function_builder(AngleOp)
atan2 = function_builder(Atan2Op)
bitcast = function_builder(BitcastOp)
conj = function_builder(ConjOp)
constant = function_builder(ConstantOp)
cos = function_builder(CosOp)
create = create_ = function_builder(CreateOp)
div = function_builder(DivOp)
eq = function_builder(EqualOp)
exp = function_builder(ExpOp)
expm1 = function_builder(Expm1Op)
im = function_builder(ImOp)
log = function_builder(LogOp)
log1p = function_builder(Log1pOp)
mul = function_builder(MulOp)
neg = function_builder(NegOp)
neq = function_builder(NotEqualOp)
pow = function_builder(PowOp)
powi = function_builder(PowiOp)
re = function_builder(ReOp)
rsqrt = function_builder(RsqrtOp)
sign = function_builder(SignOp)
sin = function_builder(SinOp)
sqrt = function_builder(SqrtOp)
sub = function_builder(SubOp)
tan = function_builder(TanOp)
tanh = function_builder(TanhOp)
