"""The builtin dialect."""

from dialect_builtin.ops import *
