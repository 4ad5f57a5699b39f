"""The math dialect."""

from dialect_math.dialect import *
from dialect_math.elementary_ops import *
from dialect_math.float_ops import *
from dialect_math.integer_ops import *
