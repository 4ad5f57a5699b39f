"""The scalar functions that the math dialect has."""

import dialect_math as math
from dialect_linalg.scalars import FLOAT_FUNCTIONS

FLOAT_FUNCTIONS.update(abs=math.AbsFOp, ceil=math.CeilOp, floor=math.FloorOp, round=math.RoundOp)
FLOAT_FUNCTIONS.update(exp=math.ExpOp, log=math.LogOp, powf=math.PowFOp, sqrt=math.SqrtOp, rsqrt=math.RsqrtOp)
FLOAT_FUNCTIONS.update(erf=math.ErfOp, tanh=math.TanhOp)
