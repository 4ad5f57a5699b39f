"""The scalar functions of complex numbers."""

from dialect_complex import AddOp, CreateOp, DivOp, ImOp, MulOp, NegOp, ReOp, SubOp
from dialect_linalg.scalars import COMPLEX_FUNCTIONS

COMPLEX_FUNCTIONS.update(add=AddOp, sub=SubOp, mul=MulOp, div=DivOp, negf=NegOp, re=ReOp, im=ImOp, create=CreateOp)
