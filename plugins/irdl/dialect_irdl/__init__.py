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
from dialecta.plugins import DialectRegistry, hookimpl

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


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(IRDL)
