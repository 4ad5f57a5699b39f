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
    loading,
)
from dialect_irdl.dynamic import DynamicAttr, DynamicType
from dialecta.dialects.ext import op_builder, value_builder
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
        loading.load(op.opview)


all_of = value_builder(AllOfOp)
any = value_builder(AnyOp)
any_of = value_builder(AnyOfOp)
attribute = op_builder(AttributeOp)
attributes_ = op_builder(AttributesOp)
base = value_builder(BaseOp)
c_pred = value_builder(CPredOp)
dialect = op_builder(DialectOp)
is_ = value_builder(IsOp)
operands_ = op_builder(OperandsOp)
operation_ = op_builder(OperationOp)
parameters = op_builder(ParametersOp)
parametric = value_builder(ParametricOp)
region = value_builder(RegionOp)
regions_ = op_builder(RegionsOp)
results_ = op_builder(ResultsOp)
type_ = op_builder(TypeOp)
