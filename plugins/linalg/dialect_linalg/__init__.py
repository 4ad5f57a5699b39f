"""The linalg dialect."""

from dialect_linalg.aggregate_ops import *
from dialect_linalg.contraction_ops import *
from dialect_linalg.dialect import *
from dialect_linalg.dimension_ops import *
from dialect_linalg.enums import *
from dialect_linalg.generic_op import *
from dialect_linalg.named_ops import *
from dialect_linalg.named_table import *
from dialect_linalg.relayout_ops import *
from dialect_linalg.structured import *
