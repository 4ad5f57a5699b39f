"""The arith dialect."""

from dialect_arith.bitwise_ops import *
from dialect_arith.cast_ops import *
from dialect_arith.comparison_ops import *
from dialect_arith.dialect import *
from dialect_arith.division_ops import *
from dialect_arith.enums import *
from dialect_arith.extended_ops import *
from dialect_arith.float_ops import *
from dialect_arith.folding import *
from dialect_arith.integer_ops import *
