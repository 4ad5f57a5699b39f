"""The irdl dialect. Importing this registers its casters."""

from dialect_irdl import (
    IRDL,
    AllOfOp,
    AnyOfOp,
    AnyOp,
    AttributeOp,
    AttributesOp,
    AttributeType,
    BaseOp,
    CPredOp,
    DialectOp,
    IsOp,
    OperandsOp,
    OperationOp,
    ParametersOp,
    ParametricOp,
    RegionOp,
    RegionsOp,
    RegionType,
    ResultsOp,
    TypeOp,
    Variadicity,
    VariadicityArrayAttr,
    VariadicityAttr,
)
from dialect_irdl.dynamic import DynamicAttr, DynamicType
from dialecta.dialects.ext import function_builder
from dialecta.ir import Module, Operation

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
    "DynamicAttr",
    "DynamicType",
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
    "all_of",
    "any",
    "any_of",
    "attribute",
    "attributes_",
    "base",
    "c_pred",
    "dialect",
    "is_",
    "load_dialects",
    "operands_",
    "operation_",
    "parameters",
    "parametric",
    "region",
    "regions_",
    "results_",
    "type_",
]

_Dialect = IRDL
IRDL.register_casters()


def load_dialects(module: Module | Operation) -> None:
    """Loads the module's dialects into its context. Raises `MLIRError`, and loads none, if one is wrong."""
    op = module.operation
    op.verify()
    with op.context.running_definitions("failed to load IRDL dialects"):
        IRDL.load_definitions(op.opview)


all_of = function_builder(AllOfOp)
any = function_builder(AnyOp)
any_of = function_builder(AnyOfOp)
attribute = function_builder(AttributeOp)
attributes_ = function_builder(AttributesOp)
base = function_builder(BaseOp)
c_pred = function_builder(CPredOp)
dialect = function_builder(DialectOp)
is_ = function_builder(IsOp)
operands_ = function_builder(OperandsOp)
operation_ = function_builder(OperationOp)
parameters = function_builder(ParametersOp)
parametric = function_builder(ParametricOp)
region = function_builder(RegionOp)
regions_ = function_builder(RegionsOp)
results_ = function_builder(ResultsOp)
type_ = function_builder(TypeOp)
