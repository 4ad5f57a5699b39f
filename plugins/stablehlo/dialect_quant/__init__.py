"""The quantized types of the quant dialect."""

from dialect_quant.types import Quant, UniformQuantizedType
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = ["Quant", "UniformQuantizedType"]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(Quant)
