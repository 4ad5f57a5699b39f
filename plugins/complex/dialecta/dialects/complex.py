"""The complex dialect. Importing this registers its casters."""

from dialect_complex import *
from dialecta.dialects.ext import export, value_builder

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

export(__name__, "dialect_complex")
