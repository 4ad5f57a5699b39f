"""The quant dialect.

The package is not named `dialect_quant`, because an import of `QuantOps.td` has that name, and pip would mix the two.
"""

from dialect_stablehlo_quant.casts import *
from dialect_stablehlo_quant.types import *
