"""The lowerings that `--convert-to-llvm` knows in a context."""

from collections.abc import Callable, Iterable

from dialect_to_llvm.type_converter import LLVMTypeConverter
from dialecta.dialects.ext import Extension
from dialecta.ir import Context
from dialecta.rewrite import ConversionTarget, Pattern, RewritePatternSet

Populate = Callable[[LLVMTypeConverter, ConversionTarget, RewritePatternSet], None]
"""Adds a dialect's type conversions and patterns, and says which of its ops must not remain."""

Lowering = Iterable[Pattern] | Populate


def lowerings_of(context: Context) -> dict[str, Lowering]:
    """Those of the dialects that the context has loaded, by dialect. It may have others too."""
    context.load_extensions("convert-to-llvm")
    return context.cached(lowerings_of, dict)


def add_lowering(where: Extension | Context, dialect: str, lowering: Lowering) -> None:
    """Makes `--convert-to-llvm` lower a dialect: in a context, or wherever an extension of that pass applies.

    `lowering` is a group of patterns, or a `Populate` function.
    """
    if isinstance(where, Extension):
        where.on_load(lambda context: add_lowering(context, dialect, lowering))
    else:
        where.cached(lowerings_of, dict[str, Lowering])[dialect] = lowering
