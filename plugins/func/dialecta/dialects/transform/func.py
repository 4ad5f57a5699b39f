"""The `transform.func` ops. This module needs dialect-transform."""

from dialect_func.transform_ops import *
from dialecta.dialects.ext import export, function_builder, value_builder

func_cast_and_call = value_builder(CastAndCallOp)
func_deduplicate_func_args = function_builder(DeduplicateFuncArgsOp)
func_replace_func_signature = function_builder(ReplaceFuncSignatureOp)

export(__name__, "dialect_func.transform_ops")
