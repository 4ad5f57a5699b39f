"""What the plugin loads only when it is needed."""

from dialecta.dialects.ext import Extension

BYTECODE = Extension(["quant", "bytecode"], module="dialect_quant.bytecode")
