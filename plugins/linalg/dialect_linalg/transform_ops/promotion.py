"""Copies tiles of memrefs to buffers of their own."""

from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.base import FUNCTIONAL, RewriteEachOp, integers_in
from dialect_linalg.transforms.promotion import BufferOptions, promote
from dialect_scf import Mapping
from dialect_transform import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import Attribute, Operation
from dialecta.rewrite import NoMatchError


class PromoteOp(RewriteEachOp, name="structured.promote", format="$target" + FUNCTIONAL):
    """Makes each target work on contiguous copies of the subviews among its operands."""

    target_class = StructuredOp

    operands_to_promote: Attr[ext.I64ArrayAttr] = ext.attribute(default=(), kw_only=True)
    use_full_tile_buffers: Attr[ext.BoolArrayAttr] = ext.attribute(default=(), kw_only=True)
    use_full_tiles_by_default: bool = ext.attribute(default=False, kw_only=True)
    use_original_subview_size: bool = ext.attribute(default=False, kw_only=True)
    use_alloca: bool = ext.attribute(default=False, kw_only=True)
    memory_space: Attr[Attribute | None] = ext.attribute(default=None, kw_only=True)
    mapping: Attr[Mapping | None] = ext.attribute(default=None, kw_only=True)
    alignment: Attr[ext.I64Attr | None] = ext.attribute(default=None, kw_only=True)

    def apply_to_one(self, target: StructuredOp, state: TransformState) -> Operation:
        if self.mapping:
            raise NoMatchError("promotion to the memory of a GPU is not supported")
        is_full = [*map(bool, self.use_full_tile_buffers), *[self.use_full_tiles_by_default] * len(target.operands)]
        alignment = None if self.alignment is None else self.alignment.value
        options = BufferOptions(self.use_original_subview_size, self.use_alloca, self.memory_space, alignment)
        positions = integers_in(self.operands_to_promote) or None
        return promote(target, positions, [at for at, flag in enumerate(is_full) if flag], options)
