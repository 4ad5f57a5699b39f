"""The parts of a tensor or a memref that transfers touch."""

from dialect_arith import AndIOp, SelectOp, SubIOp
from dialect_shaping import Slice
from dialect_shaping.subsets import (
    SubsetExtractionOpInterface,
    SubsetInsertionOpInterface,
    SubsetOpInterface,
    is_inside,
)
from dialect_vector.extensions import SUBSETS
from dialect_vector.layout_ops import BroadcastOp
from dialect_vector.lowering.transfers import size_of
from dialect_vector.mask_ops import CreateMaskOp
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.dialects import ext
from dialecta.ir import Value


def _reach(op: TransferOp) -> Slice | None:
    sizes = op.accessed_sizes
    return None if any(size.is_scalable for size in sizes) else Slice.at(op.indices, [size.size for size in sizes])


def _may_pass_the_end(op: TransferOp) -> bool:
    reach = _reach(op)
    return not all(op.in_bounds_flags) and (reach is None or not is_inside(reach, op.base))


def _are_alike(op: TransferOp, other: object) -> bool:
    """Whether two transfers with the same reach pair up the same lanes and elements."""
    if not isinstance(other, TransferOp) or op.masking_op is not None or other.masking_op is not None:
        return False
    if (op.vector_type, op.permutation_map, op.mask) != (other.vector_type, other.permutation_map, other.mask):
        return False
    is_plain = op.is_minor_identity and op.vector_type.element_type == op.base.type.element_type
    return is_plain or not (op.mask is not None or _may_pass_the_end(op))


@SUBSETS.implements(SubsetExtractionOpInterface, TransferReadOp)
class TransferExtraction(ext.Model[TransferReadOp], SubsetExtractionOpInterface):
    container_position = 0

    @property
    def subset(self) -> Slice | None:
        return _reach(self.op)

    def has_same_subset(self, other: SubsetOpInterface) -> bool:
        return _are_alike(self.op, other.this_op) and SubsetOpInterface.has_same_subset(self, other)

    def read_back(self, written: Value) -> Value:
        """A lane that is masked off or out of bounds is not stored, and gives the padding again."""
        op = self.op
        stored: Value | None = op.mask
        if _may_pass_the_end(op):
            room = [SubIOp(size_of(op.base, dim or 0), op.indices[dim or 0]) for dim in op.base_dims]
            inside = CreateMaskOp(op.expected_mask_type(), room).result
            stored = inside if stored is None else AndIOp(stored, inside).result
        return written if stored is None else SelectOp(stored, written, BroadcastOp(written.type, op.padding)).result


@SUBSETS.implements(SubsetInsertionOpInterface, TransferWriteOp)
class TransferInsertion(ext.Model[TransferWriteOp], SubsetInsertionOpInterface):
    """What it inserts is no tensor, so it has no `build_extraction`."""

    container_position = 1

    @property
    def subset(self) -> Slice | None:
        return _reach(self.op)

    def has_same_subset(self, other: SubsetOpInterface) -> bool:
        return _are_alike(self.op, other.this_op) and SubsetOpInterface.has_same_subset(self, other)
