"""The quant dialect. Importing this registers its casters."""

from dialect_stablehlo_quant import DequantizeCastOp, Quant, QuantizeCastOp, StorageCastOp, UniformQuantizedType
from dialecta.dialects.ext import value_builder

__all__ = [
    "DequantizeCastOp",
    "Quant",
    "QuantizeCastOp",
    "StorageCastOp",
    "UniformQuantizedType",
    "dcast",
    "qcast",
    "scast",
]

_Dialect = Quant
Quant.register_casters()

dcast = value_builder(DequantizeCastOp)
qcast = value_builder(QuantizeCastOp)
scast = value_builder(StorageCastOp)
