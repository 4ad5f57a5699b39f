"""The dialect, and the attributes that it puts on the ops of others."""

from dialecta import ir
from dialecta.dialects import ext
from dialecta.ir import AffineMapAttr, Attribute, BoolAttr, StridedLayoutAttr, StringAttr
from dialecta.rewrite import effects_of

_ARGUMENT_ATTRIBUTES: dict[str, tuple[tuple[type, ...], str]] = {
    "bufferization.writable": ((BoolAttr,), "boolean"),
    "bufferization.access": ((StringAttr,), "string"),
    "bufferization.buffer_layout": ((AffineMapAttr, StridedLayoutAttr), "memref layout"),
}


class LayoutMapOption(ext.Enum, summary="option for map layout"):
    """The layouts in the signatures of functions, in the order of `one_shot.LayoutMap`."""

    InferLayoutMap, IdentityLayoutMap, FullyDynamicLayoutMap = range(3)


def has_effect(op: ir.Operation, *kinds: ext.EffectKind) -> bool:
    """Whether the op is known to have one of these effects."""
    return any(effect.kind in kinds for effect in effects_of(op) or ())


class Bufferization(ext.Dialect, name="bufferization"):
    """The ops that stand between tensors and the buffers that will hold them."""

    dependent_dialects = ("affine", "arith", "memref", "tensor")
    patterns_module = "dialect_bufferization.patterns"
    allows_inlining = True

    @classmethod
    def verify_attribute(cls, op: ir.Operation, name: str, value: Attribute) -> None:
        if name != "bufferization.manual_deallocation":
            problem = "not supported as an op attribute by the bufferization dialect"
            raise op.error(f"attribute '\"{name}\"' {problem}", prefix=False)
        if not has_effect(op, ext.EffectKind.ALLOCATE, ext.EffectKind.FREE):
            raise op.error(
                f"attribute '{name}' can be used only on ops that have an allocation and/or free side effect"
            )

    @classmethod
    def verify_argument_attribute(cls, op: ir.Operation, index: int, name: str, value: Attribute) -> None:
        if name not in _ARGUMENT_ATTRIBUTES:
            problem = "not supported as a region arg attribute by the bufferization dialect"
            raise op.error(f"attribute '{name}' {problem}", prefix=False)
        kinds, noun = _ARGUMENT_ATTRIBUTES[name]
        if not isinstance(value, kinds):
            raise op.error(f"'{name}' is expected to be a {noun} attribute", prefix=False)
        if isinstance(value, StringAttr) and value.value not in ("none", "read", "write", "read-write"):
            raise op.error(f"invalid value for '{name}'", prefix=False)
        if isinstance(value, BoolAttr) and all(region.is_empty for region in op.regions):
            raise op.error(f"'{name}' is invalid on external functions", prefix=False)
