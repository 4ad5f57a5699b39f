"""The quant dialect."""

from dialect_quant.casts import *
from dialect_quant.types import *
from dialect_quant.uniform import *
