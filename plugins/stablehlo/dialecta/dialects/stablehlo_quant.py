"""The quant dialect. Importing this registers its casters."""

from dialect_stablehlo_quant import DequantizeCastOp, Quant, QuantizeCastOp, StorageCastOp, UniformQuantizedType
from dialecta.dialects.ext import function_builder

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

dcast = function_builder(DequantizeCastOp)
qcast = function_builder(QuantizeCastOp)
scast = function_builder(StorageCastOp)
