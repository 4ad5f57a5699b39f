"""The ub dialect."""

from dialect_ub.ops import *
