"""The index dialect. Importing this registers its casters."""

from dialect_index import *
from dialecta.dialects.ext import export, value_builder

_Dialect = Index
Index.register_casters()

add = value_builder(AddOp)
and_ = value_builder(AndOp)
bool_constant = value_builder(BoolConstantOp)
casts = value_builder(CastSOp)
castu = value_builder(CastUOp)
ceildivs = value_builder(CeilDivSOp)
ceildivu = value_builder(CeilDivUOp)
cmp = value_builder(CmpOp)
constant = value_builder(ConstantOp)
divs = value_builder(DivSOp)
divu = value_builder(DivUOp)
floordivs = value_builder(FloorDivSOp)
maxs = value_builder(MaxSOp)
maxu = value_builder(MaxUOp)
mins = value_builder(MinSOp)
minu = value_builder(MinUOp)
mul = value_builder(MulOp)
or_ = value_builder(OrOp)
rems = value_builder(RemSOp)
remu = value_builder(RemUOp)
shl = value_builder(ShlOp)
shrs = value_builder(ShrSOp)
shru = value_builder(ShrUOp)
sizeof = value_builder(SizeOfOp)
sub = value_builder(SubOp)
xor = value_builder(XOrOp)

export(__name__, "dialect_index")
