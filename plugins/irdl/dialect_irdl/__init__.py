"""The irdl dialect."""

from dialect_irdl.constraint_ops import *
from dialect_irdl.definitions import *
from dialect_irdl.dialect import *
