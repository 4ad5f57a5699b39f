"""The scalar functions of complex numbers."""

from dialect_complex import AddOp, CreateOp, DivOp, ImOp, MulOp, ReOp, SubOp
from dialect_linalg.scalars import COMPLEX_FUNCTIONS

COMPLEX_FUNCTIONS.update(add=AddOp, sub=SubOp, mul=MulOp, div=DivOp, re=ReOp, im=ImOp, create=CreateOp)
