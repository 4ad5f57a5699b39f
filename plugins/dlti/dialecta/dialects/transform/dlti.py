"""The `transform.dlti` ops. This module needs dialect-transform."""

from dialect_dlti.transform_ops import *
from dialecta.dialects.ext import export, value_builder

dlti_query = value_builder(QueryOp)

export(__name__, "dialect_dlti.transform_ops")
