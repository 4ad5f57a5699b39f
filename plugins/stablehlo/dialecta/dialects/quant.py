"""The quantized types of the quant dialect. Importing this registers its casters."""

from dialect_quant import Quant, UniformQuantizedType

__all__ = ["Quant", "UniformQuantizedType"]

_Dialect = Quant
Quant.register_casters()
