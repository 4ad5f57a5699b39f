"""The `transform.debug` ops."""

from dialect_transform import EmitParamAsRemarkOp, EmitRemarkAtOp
from dialecta.dialects.ext import function_builder

__all__ = ["EmitParamAsRemarkOp", "EmitRemarkAtOp", "emit_param_as_remark", "emit_remark_at"]


emit_param_as_remark = function_builder(EmitParamAsRemarkOp)
emit_remark_at = function_builder(EmitRemarkAtOp)
