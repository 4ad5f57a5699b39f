"""The func dialect."""

from dialect_func.calls import *
from dialect_func.functions import *
