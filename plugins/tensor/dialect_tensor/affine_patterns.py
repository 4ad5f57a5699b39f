"""The canonicalization that builds affine ops, and so is active only where that dialect is installed."""

from importlib import import_module, util

from dialect_shaping import fold_indices
from dialect_tensor.growth_ops import PadOp
from dialect_tensor.patterns.growth import repad
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, pattern
from dialecta.ir import AffineExpr, Value
from dialecta.plugins import DialectRegistry, hookimpl

# Requiring the affine dialect would load it with every use of tensors, for one rare pattern.
extension = ext.Extension("tensor")


def _sums(first: list[Index], second: list[Index], total: AffineExpr) -> list[Index]:
    folded_apply = import_module("dialect_affine").folded_apply
    return [folded_apply(total, pair) for pair in zip(first, second, strict=True)]


@pattern(group=extension, benefit=1)
def pad_of_pad(op: PadOp, source: PadOp) -> Value | None:
    """pad(pad(x, a), b) → pad(x, a + b), where both pad with one value"""
    value = op.uniform_value
    if op.nofold or source.nofold or value is None or value is not source.uniform_value:
        return None
    earlier = source.source.owner
    if isinstance(earlier, PadOp) and earlier.block is source.block and not earlier.is_before_in_block(source):
        return None  # in a graph region, the pads may be a cycle
    if any(isinstance(amount, int) and amount < 0 for amount in fold_indices(source.mixed_low + source.mixed_high)):
        return None
    total = AffineExpr.get_add(AffineExpr.get_dim(0, op.context), AffineExpr.get_dim(1, op.context))
    high = _sums(op.mixed_high, source.mixed_high, total)
    low = _sums(op.mixed_low, source.mixed_low, total)
    return repad(op, op.result.type, source.source, low, high)


@hookimpl
def dialecta_register_extensions(registry: DialectRegistry) -> None:
    if util.find_spec("dialect_affine") is not None:
        registry.add_extension(extension)
