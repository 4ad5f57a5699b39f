"""The index dialect. Importing this registers its casters."""

from dialect_index import (
    AddOp as AddOp,
    AndOp as AndOp,
    BoolConstantOp as BoolConstantOp,
    CastSOp as CastSOp,
    CastUOp as CastUOp,
    CeilDivSOp as CeilDivSOp,
    CeilDivUOp as CeilDivUOp,
    CmpOp as CmpOp,
    ConstantOp as ConstantOp,
    DivSOp as DivSOp,
    DivUOp as DivUOp,
    FloorDivSOp as FloorDivSOp,
    Index as Index,
    IndexCmpPredicate as IndexCmpPredicate,
    IndexCmpPredicateAttr as IndexCmpPredicateAttr,
    MaxSOp as MaxSOp,
    MaxUOp as MaxUOp,
    MinSOp as MinSOp,
    MinUOp as MinUOp,
    MulOp as MulOp,
    OrOp as OrOp,
    RemSOp as RemSOp,
    RemUOp as RemUOp,
    ShlOp as ShlOp,
    ShrSOp as ShrSOp,
    ShrUOp as ShrUOp,
    SizeOfOp as SizeOfOp,
    SubOp as SubOp,
    XOrOp as XOrOp,
)
from dialecta.dialects.ext import function_builder

_Dialect = Index
Index.register_casters()

add = function_builder(AddOp)
and_ = function_builder(AndOp)
bool_constant = function_builder(BoolConstantOp)
casts = function_builder(CastSOp)
castu = function_builder(CastUOp)
ceildivs = function_builder(CeilDivSOp)
ceildivu = function_builder(CeilDivUOp)
cmp = function_builder(CmpOp)
constant = function_builder(ConstantOp)
divs = function_builder(DivSOp)
divu = function_builder(DivUOp)
floordivs = function_builder(FloorDivSOp)
maxs = function_builder(MaxSOp)
maxu = function_builder(MaxUOp)
mins = function_builder(MinSOp)
minu = function_builder(MinUOp)
mul = function_builder(MulOp)
or_ = function_builder(OrOp)
rems = function_builder(RemSOp)
remu = function_builder(RemUOp)
shl = function_builder(ShlOp)
shrs = function_builder(ShrSOp)
shru = function_builder(ShrUOp)
sizeof = function_builder(SizeOfOp)
sub = function_builder(SubOp)
xor = function_builder(XOrOp)
