"""The `transform.debug` ops."""

from dialect_transform import EmitParamAsRemarkOp, EmitRemarkAtOp
from dialecta.dialects.ext import op_builder

__all__ = ["EmitParamAsRemarkOp", "EmitRemarkAtOp", "emit_param_as_remark", "emit_remark_at"]


emit_param_as_remark = op_builder(EmitParamAsRemarkOp)
emit_remark_at = op_builder(EmitRemarkAtOp)
