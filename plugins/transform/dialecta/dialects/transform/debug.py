"""The `transform.debug` ops."""

from dialect_transform import Transform
from dialect_transform.debug import EmitParamAsRemarkOp, EmitRemarkAtOp
from dialecta.dialects.ext import op_builder

_Dialect = Transform

emit_param_as_remark = debug_emit_param_as_remark = op_builder(EmitParamAsRemarkOp)
emit_remark_at = debug_emit_remark_at = op_builder(EmitRemarkAtOp)

__all__ = [
    "EmitParamAsRemarkOp",
    "EmitRemarkAtOp",
    "debug_emit_param_as_remark",
    "debug_emit_remark_at",
    "emit_param_as_remark",
    "emit_remark_at",
]
