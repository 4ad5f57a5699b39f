"""Lays out the operands of structured ops tile by tile."""

from typing import Annotated

import dialect_linalg.relayout_ops as relayouts
from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.indexing import is_permutation
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.base import FUNCTIONAL
from dialect_linalg.transform_ops.sizes import silenceably, single_indices
from dialect_linalg.transforms.packing import matmul_loops, pack, pack_matmul, transpose_packing
from dialect_transform import OpHandle, Produced, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result
from dialecta.ir import DenseI64ArrayAttr, OpResult

_Three = Annotated[DenseI64ArrayAttr, ext.Constraint("with exactly 3 elements", lambda array: len(array) == 3)]
_NoneOrThree = Annotated[DenseI64ArrayAttr, ext.Constraint("with 0 or 3 elements", lambda array: len(array) in (0, 3))]


class _Packing(TransformOp, extension=STRUCTURED_OPS, directives=[ext.DynamicIndexList]):
    consumes = ("target",)
    reports_tracking_failures = True

    packed_op: Result[OpHandle]
    target: Operand[OpHandle]


class PackOp(
    _Packing,
    name="structured.pack",
    format="$target `packed_sizes` `=` custom<DynamicIndexList>($packed_sizes, $static_packed_sizes)" + FUNCTIONAL,
):
    """Makes a generic of one target, with an inner loop for each size that is not zero, on packed operands."""

    packed_sizes: Operands[OpHandle]
    static_packed_sizes: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), kw_only=True)

    def verify_signature(self) -> None:
        static = list(self.static_packed_sizes)
        ext.verify_index_list(self, "size", len(static), static, self.packed_sizes)

    def apply(self, state: TransformState) -> Produced:
        if not (targets := state.ops(self.target)):
            return [[]]
        if len(targets) != 1 or not isinstance(targets[0], StructuredOp):
            raise self.silenceable(f"requires target to map to exactly 1 LinalgOp (got {len(targets)})")
        sizes = single_indices(self, ext.merge_indices(self.static_packed_sizes, self.packed_sizes), state)
        with silenceably(self, targets[0]):
            return [[pack(targets[0], sizes)]]


class PackGreedilyOp(
    _Packing,
    name="structured.pack_greedily",
    format="$target oilist("
    "`matmul_packed_sizes` `=` custom<DynamicIndexList>($matmul_packed_sizes, $static_matmul_packed_sizes) "
    "(`matmul_padded_sizes_next_multiple_of` `=` $matmul_padded_sizes_next_multiple_of^)? "
    "`matmul_inner_dims_order` `=` $matmul_inner_dims_order)" + FUNCTIONAL,
):
    """Packs the matrix product that each target holds. A structured op without one is passed on as it is."""

    matmul_packed_sizes: Operands[OpHandle]
    static_matmul_packed_sizes: Attr[_Three] = ext.attribute(default=(), kw_only=True)
    matmul_padded_sizes_next_multiple_of: Attr[_NoneOrThree] = ext.attribute(default=(), kw_only=True)
    matmul_inner_dims_order: Attr[_Three] = ext.attribute(default=(), kw_only=True)

    def verify_signature(self) -> None:
        static = list(self.static_matmul_packed_sizes)
        ext.verify_index_list(self, "size", 3, static, self.matmul_packed_sizes)
        if not is_permutation(self.matmul_inner_dims_order.values):
            raise self.error('"matmul_inner_dims_order" is not a valid permutation')
        if any(map(all, zip(static, self.matmul_padded_sizes_next_multiple_of, strict=False))):
            raise self.error(
                "at most one of the packed_size and the padded_sizes_next_multiple_of can be nonzero "
                "for the matmul strategy"
            )

    def apply(self, state: TransformState) -> Produced:
        given = ext.merge_indices(self.static_matmul_packed_sizes, self.matmul_packed_sizes)
        sizes, packed = single_indices(self, given, state), state.track()
        order, multiples = list(self.matmul_inner_dims_order), list(self.matmul_padded_sizes_next_multiple_of)
        for target in state.track(state.ops(self.target)):
            if isinstance(target, StructuredOp):
                with silenceably(self, target):
                    packed.extend([pack_matmul(target, sizes, order, multiples) if matmul_loops(target) else target])
        return [packed]


class PackTransposeOp(
    TransformOp,
    name="structured.pack_transpose",
    extension=STRUCTURED_OPS,
    format="$target_pack_or_un_pack_op `with_compute_op` `(` $target_linalg_op `)` (`outer_perm` `=` $outer_perm^)? "
    "(`inner_perm` `=` $inner_perm^)?" + FUNCTIONAL,
):
    """Permutes the dimensions of one packed operand, which is named by its `pack` or its `unpack`."""

    consumes = ("target_pack_or_un_pack_op", "target_linalg_op")
    reports_tracking_failures = True

    packed_op: Result[OpHandle]
    pack_op: Result[OpHandle]
    un_pack_op: Result[OpHandle]
    target_pack_or_un_pack_op: Operand[OpHandle]
    target_linalg_op: Operand[OpHandle]
    outer_perm: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    inner_perm: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)

    def verify_signature(self) -> None:
        for name, permutation in (("inner_perm", self.inner_perm), ("outer_perm", self.outer_perm)):
            if not is_permutation(permutation.values):
                raise self.error(f'"{name}" is not a valid permutation')
        if not len(self.inner_perm) + len(self.outer_perm):
            raise self.error(' at least one of "inner_perm" or "outer_perm" must be specified')

    def apply(self, state: TransformState) -> Produced:
        named, computing = state.ops(self.target_pack_or_un_pack_op), state.ops(self.target_linalg_op)
        if not named:
            return [[], [], []]
        if len(named) != 1 or len(computing) != 1:
            counts = f"{len(named)} and {len(computing)}"
            raise self.silenceable(f"requires target to map to exactly 1 packing op and 1 packed op (got {counts})")
        relayout, op = named[0], computing[0]
        if not isinstance(relayout, relayouts.RelayoutOp):
            raise self.silenceable("requires target to map to a linalg.pack or linalg.unpack")
        if not isinstance(op, StructuredOp):
            raise self.silenceable("requires a LinalgOp target")
        pack: object = relayout
        if isinstance(relayout, relayouts.UnPackOp):
            if relayout.source.owner is not op:
                raise self.silenceable("not produced by the LinalgOp target")
            pack = op.tied_init(OpResult(relayout.source)).owner
        if not isinstance(pack, relayouts.PackOp):
            raise self.silenceable("could not find matching pack op")
        if pack.result.users != [op]:
            raise self.silenceable("not a single use by the LinalgOp target")
        with silenceably(self, op):
            made = transpose_packing(pack, list(self.outer_perm), list(self.inner_perm))
        return [[made.op], [made.pack], [] if made.unpack is None else [made.unpack]]
