"""The cf dialect."""

from dialect_cf.branches import *
from dialect_cf.switch import *
