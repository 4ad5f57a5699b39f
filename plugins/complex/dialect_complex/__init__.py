"""The complex dialect."""

from dialect_complex.arithmetic_ops import *
from dialect_complex.dialect import *
from dialect_complex.part_ops import *
