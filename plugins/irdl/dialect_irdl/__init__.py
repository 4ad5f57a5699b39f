"""The irdl dialect."""

from dialect_irdl.constraint_ops import AllOfOp, AnyOfOp, AnyOp, BaseOp, CPredOp, IsOp, ParametricOp, RegionOp
from dialect_irdl.definitions import (
    AttributeOp,
    AttributesOp,
    DialectOp,
    OperandsOp,
    OperationOp,
    ParametersOp,
    RegionsOp,
    ResultsOp,
    TypeOp,
)
from dialect_irdl.dialect import IRDL, AttributeType, RegionType, Variadicity, VariadicityArrayAttr, VariadicityAttr

__all__ = [
    "AllOfOp",
    "AnyOfOp",
    "AnyOp",
    "AttributeOp",
    "AttributeType",
    "AttributesOp",
    "BaseOp",
    "CPredOp",
    "DialectOp",
    "IRDL",
    "IsOp",
    "OperandsOp",
    "OperationOp",
    "ParametersOp",
    "ParametricOp",
    "RegionOp",
    "RegionType",
    "RegionsOp",
    "ResultsOp",
    "TypeOp",
    "Variadicity",
    "VariadicityArrayAttr",
    "VariadicityAttr",
]
