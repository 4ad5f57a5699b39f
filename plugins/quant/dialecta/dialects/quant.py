"""The quant dialect. Importing this registers its casters."""

from dialect_quant import *
from dialecta.dialects.ext import export, value_builder

_Dialect = Quant
Quant.register_casters()

dcast = value_builder(DequantizeCastOp)
qcast = value_builder(QuantizeCastOp)
scast = value_builder(StorageCastOp)

export(__name__, "dialect_quant", ["QuantizedType"])
