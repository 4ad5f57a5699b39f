"""The cf dialect."""

from dialect_cf import branch_patterns, switch_patterns
from dialect_cf.branches import *
from dialect_cf.switch import *
