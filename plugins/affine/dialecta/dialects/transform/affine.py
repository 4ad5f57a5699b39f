"""The `transform.affine` ops. This module needs dialect-transform."""

from dialect_affine.transform_ops import *
from dialecta.dialects.ext import export, op_builder

affine_simplify_bounded_affine_ops = op_builder(SimplifyBoundedAffineOpsOp)
affine_simplify_min_max_affine_ops = op_builder(SimplifyMinMaxAffineOpsOp)

export(__name__, "dialect_affine.transform_ops")
