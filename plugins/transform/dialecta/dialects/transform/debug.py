"""The `transform.debug` ops."""

from dialect_transform.debug import *
from dialecta.dialects.ext import export, op_builder

emit_param_as_remark = op_builder(EmitParamAsRemarkOp)
emit_remark_at = op_builder(EmitRemarkAtOp)

export(__name__, "dialect_transform.debug")
