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
from dialecta.dialects.ext import value_builder

_Dialect = Complex
Complex.register_casters()

abs = value_builder(AbsOp)
add = value_builder(AddOp)
angle = value_builder(AngleOp)
atan2 = value_builder(Atan2Op)
bitcast = value_builder(BitcastOp)
conj = value_builder(ConjOp)
constant = value_builder(ConstantOp)
cos = value_builder(CosOp)
create = create_ = value_builder(CreateOp)
div = value_builder(DivOp)
eq = value_builder(EqualOp)
exp = value_builder(ExpOp)
expm1 = value_builder(Expm1Op)
im = value_builder(ImOp)
log = value_builder(LogOp)
log1p = value_builder(Log1pOp)
mul = value_builder(MulOp)
neg = value_builder(NegOp)
neq = value_builder(NotEqualOp)
pow = value_builder(PowOp)
powi = value_builder(PowiOp)
re = value_builder(ReOp)
rsqrt = value_builder(RsqrtOp)
sign = value_builder(SignOp)
sin = value_builder(SinOp)
sqrt = value_builder(SqrtOp)
sub = value_builder(SubOp)
tan = value_builder(TanOp)
tanh = value_builder(TanhOp)
