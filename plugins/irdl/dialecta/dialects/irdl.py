"""The irdl dialect. Importing this registers its casters."""

from dialect_irdl import *
from dialect_irdl.dynamic import DynamicAttr as DynamicAttr, DynamicType as DynamicType
from dialect_irdl.loading import load as _load
from dialecta.dialects.ext import export, op_builder, value_builder
from dialecta.ir import Module, Operation

_Dialect = IRDL
IRDL.register_casters()


def load_dialects(module: Module | Operation) -> None:
    """Loads the module's dialects into its context. Raises `MLIRError`, and loads none, if one is wrong."""
    op = module.operation
    op.verify()
    with op.context.running_definitions("failed to load IRDL dialects"):
        _load(op.opview)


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

export(__name__, "dialect_irdl", ["DynamicAttr", "DynamicType"])
