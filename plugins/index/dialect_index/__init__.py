"""The index dialect."""

from dialect_index.binary_ops import (
    AddOp,
    AndOp,
    CeilDivSOp,
    CeilDivUOp,
    DivSOp,
    DivUOp,
    FloorDivSOp,
    MaxSOp,
    MaxUOp,
    MinSOp,
    MinUOp,
    MulOp,
    OrOp,
    RemSOp,
    RemUOp,
    ShlOp,
    ShrSOp,
    ShrUOp,
    SubOp,
    XOrOp,
)
from dialect_index.cast_ops import CastSOp, CastUOp
from dialect_index.comparison import CmpOp, IndexCmpPredicate, IndexCmpPredicateAttr
from dialect_index.dialect import BoolConstantOp, ConstantOp, Index, SizeOfOp
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = [
    "AddOp",
    "AndOp",
    "BoolConstantOp",
    "CastSOp",
    "CastUOp",
    "CeilDivSOp",
    "CeilDivUOp",
    "CmpOp",
    "ConstantOp",
    "DivSOp",
    "DivUOp",
    "FloorDivSOp",
    "Index",
    "IndexCmpPredicate",
    "IndexCmpPredicateAttr",
    "MaxSOp",
    "MaxUOp",
    "MinSOp",
    "MinUOp",
    "MulOp",
    "OrOp",
    "RemSOp",
    "RemUOp",
    "ShlOp",
    "ShrSOp",
    "ShrUOp",
    "SizeOfOp",
    "SubOp",
    "XOrOp",
]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(Index)
