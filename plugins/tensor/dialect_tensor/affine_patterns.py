"""The canonicalization that builds affine ops, and so is active only where that dialect is installed."""

from dialect_affine import folded_apply
from dialect_shaping import fold_indices
from dialect_tensor.extensions import AFFINE_PATTERNS
from dialect_tensor.growth_ops import PadOp
from dialect_tensor.patterns.growth import repad
from dialecta.dialects.ext import Index, pattern
from dialecta.ir import AffineExpr, Value


def _sums(first: list[Index], second: list[Index], total: AffineExpr) -> list[Index]:
    return [folded_apply(total, pair) for pair in zip(first, second, strict=True)]


@pattern(group=AFFINE_PATTERNS, benefit=1)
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
