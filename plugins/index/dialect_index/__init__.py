"""The index dialect."""

from dialect_index.binary_ops import *
from dialect_index.cast_ops import *
from dialect_index.comparison import *
from dialect_index.dialect import *
