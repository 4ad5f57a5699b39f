"""Loads and stores of rows."""

from collections.abc import Sequence

import dialect_llvm as llvm
import dialect_vector as vector
from dialect_to_llvm import emit
from dialect_to_llvm.descriptors import MemRefDescriptor
from dialect_to_llvm.indices import Index
from dialect_to_llvm.lowerings.memref.operands import ranked
from dialect_to_llvm.lowerings.vector.elements import require_one_row, splat, steps
from dialect_to_llvm.type_converter import converter_of
from dialecta.ir import (
    ArrayAttr,
    DictAttr,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Operation,
    Type,
    Value,
    VectorType,
    element_type_or_self,
)
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("vector-accesses-to-llvm")

_WIDEST_INTEGER_ALIGNMENT = 8


def _bytes_for(bits: int) -> int:
    """What holds that many bits, as a power of two."""
    return 1 << max((bits - 1).bit_length() - 3, 0)


def _alignment_of(type: Type) -> int:
    size = _bytes_for(vector.bit_width(element_type_or_self(type)) * getattr(type, "num_elements", 1))
    return min(size, _WIDEST_INTEGER_ALIGNMENT) if isinstance(type, IntegerType) else size


class _Access:
    """Where a row is in a memref, and the form that it has there.

    LLVM packs the lanes of a vector such as `<8 x i1>`, but a memref gives each element whole bytes. So such lanes are
    widened to what the memref holds.
    """

    def __init__(self, op: Operation, base: Value, indices: Sequence[Value], row: VectorType, rewriter: Rewriter):
        require_one_row(row)
        if not isinstance(base.type, MemRefType):
            raise NoMatchError("it accesses a tensor")
        self.type = self.stored_type = VectorType(rewriter.convert_type(row))
        self.memref = memref = ranked(base, rewriter)
        element = memref.element_type
        if isinstance(element, IntegerType) and element.width < 64 and _bytes_for(element.width) * 8 != element.width:
            self.stored_type = self.type.with_element_type(IntegerType.get_signless(_bytes_for(element.width) * 8))
        given = op.attributes.get("alignment")
        aligned = self.stored_type if converter_of(rewriter).options.use_vector_alignment else element
        self.alignment = _alignment_of(aligned) if given is None else IntegerAttr(given).value
        # Under a mask the start may be outside the memref, so the address promises nothing.
        self.address, self.strides = memref.first_element(), memref.strides()
        if indices:
            distance = memref.indices.value(memref.indices.dot(indices, self.strides))
            self.address = llvm.GEPOp.into(self.address, element, distance).res

    def widened(self, row: Value) -> Value:
        return row if self.stored_type is self.type else llvm.ZExtOp(self.stored_type, row).res

    def narrowed(self, loaded: Operation) -> Value:
        return loaded.result if self.stored_type is self.type else llvm.TruncOp(self.type, loaded).res

    def _lane_addresses(self, lanes: Value, stride: Index) -> Value:
        if stride != 1:
            indices, given = self.memref.indices, VectorType(lanes.type)
            type = given.with_element_type(indices.type)
            if vector.bit_width(given.element_type) != vector.bit_width(indices.type):
                is_narrower = vector.bit_width(given.element_type) < vector.bit_width(indices.type)
                lanes = (llvm.SExtOp if is_narrower else llvm.TruncOp)(type, lanes).res
            lanes = llvm.MulOp(lanes, splat(indices.value(stride), type)).res
        pointers = self.type.with_element_type(self.address.type)
        return llvm.GEPOp(pointers, self.address, [lanes], [llvm.DYNAMIC_INDEX], self.memref.element_type, 0).res

    def gather(self, lanes: Value, dim: int, mask: Value, others: Value) -> Value:
        """Reads at the distances `lanes` along one dimension."""
        pointers = self._lane_addresses(lanes, self.strides[dim] if self.strides else 1)
        return self.narrowed(
            llvm.masked_gather(self.stored_type, pointers, mask, [self.widened(others)], self.alignment)
        )

    def scatter(self, lanes: Value, dim: int, mask: Value, row: Value) -> Operation:
        pointers = self._lane_addresses(lanes, self.strides[dim] if self.strides else 1)
        return llvm.masked_scatter(self.widened(row), pointers, mask, self.alignment)

    def lane_numbers(self) -> Value:
        return steps(self.type.with_element_type(self.memref.indices.type))

    @property
    def is_contiguous(self) -> bool:
        return self.strides[-1:] in ([], [1]) or (self.type.num_elements == 1 and not self.type.scalable)


@conversion(PATTERNS)
def lower_load(op: vector.LoadOp, adaptor: vector.LoadOp, rewriter: Rewriter) -> Value:
    access = _Access(op, op.base, adaptor.indices, op.result.type, rewriter)
    is_nontemporal = bool(op.nontemporal.value)
    load = llvm.LoadOp(access.stored_type, access.address, alignment=access.alignment, nontemporal=is_nontemporal)
    return access.narrowed(load)


@conversion(PATTERNS)
def lower_store(op: vector.StoreOp, adaptor: vector.StoreOp, rewriter: Rewriter) -> Operation:
    access = _Access(op, op.base, adaptor.indices, op.valueToStore.type, rewriter)
    stored, is_nontemporal = access.widened(adaptor.valueToStore), bool(op.nontemporal.value)
    return llvm.StoreOp(stored, access.address, alignment=access.alignment, nontemporal=is_nontemporal)


@conversion(PATTERNS)
def lower_masked_load(op: vector.MaskedLoadOp, adaptor: vector.MaskedLoadOp, rewriter: Rewriter) -> Value:
    access = _Access(op, op.base, adaptor.indices, op.result.type, rewriter)
    if not access.is_contiguous:
        return access.gather(access.lane_numbers(), -1, adaptor.mask, adaptor.pass_thru)
    others = access.widened(adaptor.pass_thru)
    return access.narrowed(
        llvm.MaskedLoadOp(others.type, access.address, adaptor.mask, pass_thru=others, alignment=access.alignment)
    )


@conversion(PATTERNS)
def lower_masked_store(op: vector.MaskedStoreOp, adaptor: vector.MaskedStoreOp, rewriter: Rewriter) -> Operation:
    access = _Access(op, op.base, adaptor.indices, op.valueToStore.type, rewriter)
    if not access.is_contiguous:
        return access.scatter(access.lane_numbers(), -1, adaptor.mask, adaptor.valueToStore)
    return llvm.MaskedStoreOp(access.widened(adaptor.valueToStore), access.address, adaptor.mask, access.alignment)


@conversion(PATTERNS)
def lower_gather(op: vector.GatherOp, adaptor: vector.GatherOp, rewriter: Rewriter) -> Value | None:
    if op.masking_op is not None:
        return None
    access = _Access(op, op.base, adaptor.offsets, op.result.type, rewriter)
    return access.gather(adaptor.indices, -1, adaptor.mask, adaptor.pass_thru)


@conversion(PATTERNS)
def lower_scatter(op: vector.ScatterOp, adaptor: vector.ScatterOp, rewriter: Rewriter) -> Operation:
    access = _Access(op, op.base, adaptor.offsets, op.valueToStore.type, rewriter)
    return access.scatter(adaptor.indices, -1, adaptor.mask, adaptor.valueToStore)


@conversion(PATTERNS)
def lower_strided_transfer(
    op: vector.TransferReadOp | vector.TransferWriteOp, adaptor: vector.TransferOp, rewriter: Rewriter
) -> Value | Operation:
    """A row that is in bounds, along any dimension, becomes a gather or a scatter."""
    type = op.vector_type
    if op.in_bounds_flags != [True] or op.masking_op or op.base.type.element_type is not type.element_type:
        raise NoMatchError("it is not one row that is in bounds, as --lower-vector-to-rows makes it")
    if (dim := op.base_dims[0]) is None:
        raise NoMatchError("it broadcasts, which --lower-vector-to-rows makes an op of its own")
    access = _Access(op, op.base, adaptor.indices, type, rewriter)
    mask = emit.number(op.expected_mask_type(), 1) if adaptor.mask is None else adaptor.mask
    if isinstance(adaptor, vector.TransferReadOp):
        return access.gather(access.lane_numbers(), dim, mask, splat(adaptor.padding, access.type))
    return access.scatter(access.lane_numbers(), dim, mask, adaptor.operands[0])


@conversion(PATTERNS)
def lower_compressed_access(
    op: vector.ExpandLoadOp | vector.CompressStoreOp,
    adaptor: vector.ExpandLoadOp | vector.CompressStoreOp,
    rewriter: Rewriter,
) -> Value | Operation:
    type = VectorType(op.operands[-1].type)
    if not vector.has_unit_last_stride(op.base.type):
        raise NoMatchError("the elements of its memref are not next to each other")
    access, is_load = _Access(op, op.base, adaptor.indices, type, rewriter), isinstance(op, vector.ExpandLoadOp)
    row, parameters = access.widened(adaptor.operands[-1]), None
    if op.alignment is not None and access.alignment != 1:
        aligned = DictAttr.get({"llvm.align": IntegerAttr.get(IntegerType.get_signless(64), access.alignment)})
        parameters = ArrayAttr.get([aligned if place == (not is_load) else DictAttr.get({}) for place in range(3)])
    if is_load:
        return access.narrowed(
            llvm.masked_expandload(row.type, access.address, adaptor.mask, row, arg_attrs=parameters)
        )
    return llvm.masked_compressstore(row, access.address, adaptor.mask, arg_attrs=parameters)


@conversion(PATTERNS)
def lower_type_cast(op: vector.TypeCastOp, adaptor: vector.TypeCastOp, rewriter: Rewriter) -> Value:
    source, type = ranked(op.memref, rewriter), op.result.type
    strides, offset = type.get_strides_and_offset()
    converter = converter_of(rewriter)
    return MemRefDescriptor.build(
        converter, type, source.allocated(), source.aligned(), offset, type.shape, strides
    ).value
