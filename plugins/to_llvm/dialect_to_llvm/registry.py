"""The lowerings that `--convert-to-llvm` knows in a context."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from dialect_to_llvm.type_converter import LLVMTypeConverter
from dialecta.ir import Context
from dialecta.rewrite import ConversionTarget, RewritePatternSet

Populate = Callable[[LLVMTypeConverter, ConversionTarget, RewritePatternSet], None]
"""Adds a dialect's type conversions and patterns, and says which of its ops must not remain."""

_STANDARD_DIALECTS = ("arith", "cf", "complex", "func", "index", "math", "memref", "ub")


def populate_from(
    module: str, converter: LLVMTypeConverter, target: ConversionTarget, patterns: RewritePatternSet
) -> None:
    """Adds the patterns of one of our lowerings, which is imported only now."""
    patterns.extend(import_module(f"dialect_to_llvm.lowerings.{module}").PATTERNS, converter)


def lowerings_of(context: Context) -> dict[str, Populate]:
    return context.cached(lowerings_of, lambda: {name: partial(populate_from, name) for name in _STANDARD_DIALECTS})


def add_lowering(context: Context, dialect: str, populate: Populate) -> None:
    """Makes `--convert-to-llvm` lower a dialect. Call it when an `Extension("convert-to-llvm")` is loaded."""
    lowerings_of(context)[dialect] = populate
