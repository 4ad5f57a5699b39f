"""The arith dialect."""

from dialect_arith import patterns
from dialect_arith.bitwise_ops import AndIOp, OrIOp, ShLIOp, ShRSIOp, ShRUIOp, XOrIOp
from dialect_arith.cast_ops import (
    BitcastOp,
    ExtFOp,
    ExtSIOp,
    ExtUIOp,
    FPToSIOp,
    FPToUIOp,
    IndexCastOp,
    IndexCastUIOp,
    ScalingExtFOp,
    ScalingTruncFOp,
    SIToFPOp,
    TruncFOp,
    TruncIOp,
    UIToFPOp,
)
from dialect_arith.comparison_ops import CmpFOp, CmpIOp, SelectOp
from dialect_arith.dialect import (
    Arith,
    ConstantOp,
    FastMathFlagsAttr,
    IntegerOverflowFlagsAttr,
    constant,
    scalar_or_splat,
)
from dialect_arith.division_ops import CeilDivSIOp, CeilDivUIOp, DivSIOp, DivUIOp, FloorDivSIOp, RemSIOp, RemUIOp
from dialect_arith.enums import (
    AtomicRMWKind,
    CmpFPredicate,
    CmpIPredicate,
    FastMathFlags,
    IntegerOverflowFlags,
    RoundingMode,
)
from dialect_arith.extended_ops import AddUIExtendedOp, MulSIExtendedOp, MulUIExtendedOp
from dialect_arith.float_ops import (
    AddFOp,
    DivFOp,
    MaximumFOp,
    MaxNumFOp,
    MinimumFOp,
    MinNumFOp,
    MulFOp,
    NegFOp,
    RemFOp,
    SubFOp,
)
from dialect_arith.folding import constant_like, float_of, fold_elementwise, int_of
from dialect_arith.integer_ops import AddIOp, MaxSIOp, MaxUIOp, MinSIOp, MinUIOp, MulIOp, SubIOp
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = [
    "AddFOp",
    "AddIOp",
    "AddUIExtendedOp",
    "AndIOp",
    "Arith",
    "AtomicRMWKind",
    "BitcastOp",
    "CeilDivSIOp",
    "CeilDivUIOp",
    "CmpFOp",
    "CmpFPredicate",
    "CmpIOp",
    "CmpIPredicate",
    "ConstantOp",
    "DivFOp",
    "DivSIOp",
    "DivUIOp",
    "ExtFOp",
    "ExtSIOp",
    "ExtUIOp",
    "FPToSIOp",
    "FPToUIOp",
    "FastMathFlags",
    "FastMathFlagsAttr",
    "FloorDivSIOp",
    "IndexCastOp",
    "IndexCastUIOp",
    "IntegerOverflowFlags",
    "IntegerOverflowFlagsAttr",
    "MaxNumFOp",
    "MaxSIOp",
    "MaxUIOp",
    "MaximumFOp",
    "MinNumFOp",
    "MinSIOp",
    "MinUIOp",
    "MinimumFOp",
    "MulFOp",
    "MulIOp",
    "MulSIExtendedOp",
    "MulUIExtendedOp",
    "NegFOp",
    "OrIOp",
    "RemFOp",
    "RemSIOp",
    "RemUIOp",
    "RoundingMode",
    "SIToFPOp",
    "ScalingExtFOp",
    "ScalingTruncFOp",
    "SelectOp",
    "ShLIOp",
    "ShRSIOp",
    "ShRUIOp",
    "SubFOp",
    "SubIOp",
    "TruncFOp",
    "TruncIOp",
    "UIToFPOp",
    "XOrIOp",
    "constant",
    "constant_like",
    "float_of",
    "fold_elementwise",
    "int_of",
    "patterns",
    "scalar_or_splat",
]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(Arith)
