"""Loads, stores, atomic updates and copies."""

import dialect_llvm as llvm
from dialect_arith import AtomicRMWKind as Kind
from dialect_llvm import AtomicBinOp, AtomicOrdering
from dialect_memref import AtomicRMWOp, CopyOp, GenericAtomicRMWOp, LoadOp, PrefetchOp, StoreOp
from dialect_to_llvm import emit
from dialect_to_llvm.blocks import split_before
from dialect_to_llvm.descriptors import MemRefDescriptor
from dialect_to_llvm.library import call_library
from dialect_to_llvm.lowerings.elementwise import require_native_floats
from dialect_to_llvm.lowerings.memref.operands import descriptor_of, ranked
from dialect_to_llvm.type_converter import converter_of
from dialecta.ir import (
    DYNAMIC,
    FloatType,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Operation,
    Type,
    UnrankedMemRefType,
    Value,
)
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("memref-accesses-to-llvm")

_ATOMIC_OPERATIONS = {
    Kind.assign: AtomicBinOp.xchg,
    Kind.addi: AtomicBinOp.add,
    Kind.andi: AtomicBinOp._and,
    Kind.ori: AtomicBinOp._or,
    Kind.xori: AtomicBinOp._xor,
    Kind.maxs: AtomicBinOp.max,
    Kind.mins: AtomicBinOp.min,
    Kind.maxu: AtomicBinOp.umax,
    Kind.minu: AtomicBinOp.umin,
    Kind.addf: AtomicBinOp.fadd,
    Kind.maxnumf: AtomicBinOp.fmax,
    Kind.minnumf: AtomicBinOp.fmin,
    Kind.maximumf: AtomicBinOp.fmaximum,
    Kind.minimumf: AtomicBinOp.fminimum,
}


@conversion(PATTERNS)
def lower_load(op: LoadOp, adaptor: LoadOp, rewriter: Rewriter) -> Value:
    memref = ranked(op.memref, rewriter)
    address, is_nontemporal = memref.element(adaptor.indices), bool(op.nontemporal.value)
    return llvm.LoadOp(memref.element_type, address, alignment=op.alignment, nontemporal=is_nontemporal).res


@conversion(PATTERNS)
def lower_store(op: StoreOp, adaptor: StoreOp, rewriter: Rewriter) -> Operation:
    address = ranked(op.memref, rewriter).element(adaptor.indices)
    return llvm.StoreOp(adaptor.value, address, alignment=op.alignment, nontemporal=bool(op.nontemporal.value))


@conversion(PATTERNS)
def lower_prefetch(op: PrefetchOp, adaptor: PrefetchOp, rewriter: Rewriter) -> Operation:
    address = ranked(op.memref, rewriter).address(adaptor.indices)
    return llvm.Prefetch(address, int(op.isWrite.value), op.localityHint, int(op.isDataCache.value))


@conversion(PATTERNS)
def lower_atomic_update(op: AtomicRMWOp, adaptor: AtomicRMWOp, rewriter: Rewriter) -> Value:
    require_native_floats(op)
    kind = Kind(IntegerAttr(op.attributes["kind"]).value)
    if kind not in _ATOMIC_OPERATIONS:
        raise NoMatchError(f"LLVM has no atomic '{kind.name}'")
    address = ranked(op.memref, rewriter).address(adaptor.indices)
    return llvm.AtomicRMWOp(_ATOMIC_OPERATIONS[kind], address, adaptor.value, AtomicOrdering.acq_rel).res


def _reinterpret(value: Value, type: Type) -> Value:
    return value if value.type is type else llvm.BitcastOp(type, value).res


@conversion(PATTERNS)
def lower_atomic_region(op: GenericAtomicRMWOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    """Computes a new value and tries to swap it in, until no other thread has changed the old one."""
    require_native_floats(op)
    head, tail = split_before(op)
    type, body = op.result.type, op.atomic_body.entry
    bits = IntegerType.get_signless(type.width) if isinstance(type, FloatType) else type
    loop = tail.create_before(bits)
    with InsertionPoint(head):
        address = ranked(op.memref, rewriter).address([rewriter.converted(index)[0] for index in op.indices])
        llvm.BrOp([llvm.LoadOp(bits, address).res], loop)
    with InsertionPoint(loop):
        old, terminator = _reinterpret(loop.arguments[0], type), body.last_op
        assert terminator is not None
        body.merge_into(loop, [old])
        yielded = terminator.operands[0]
        terminator.erase()
        orderings = AtomicOrdering.acq_rel, AtomicOrdering.monotonic
        outcome = llvm.AtomicCmpXchgOp(address, loop.arguments[0], _reinterpret(yielded, bits), *orderings).res
        found = emit.extract(outcome, 0)
        llvm.CondBrOp(emit.extract(outcome, 1), [], [found], tail, loop)
    return old


def _is_contiguous(type: MemRefType) -> bool:
    if type.has_identity_layout:
        return True
    expected = 1
    for size, stride in zip(reversed(type.shape), reversed(type.get_strides_and_offset()[0]), strict=True):
        if size == DYNAMIC or (size != 1 and stride != expected):
            return False
        expected *= size
    return True


@conversion(PATTERNS)
def lower_copy(op: CopyOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    """One `memcpy` if both sides are contiguous, and otherwise a call to the runtime's `memrefCopy`."""
    converter = converter_of(rewriter)
    source, target = descriptor_of(op.source, rewriter), descriptor_of(op.target, rewriter)
    element, indices = converter.lowered(source.type.element_type), source.indices
    if isinstance(source, MemRefDescriptor) and isinstance(target, MemRefDescriptor):
        if _is_contiguous(source.type) and _is_contiguous(target.type):
            size = indices.size_in_bytes(element, indices.product(source.sizes()))
            llvm.MemcpyOp(target.first_element(), source.first_element(), size, isVolatile=False)
            return []
    stack = llvm.StackSaveOp(converter.pointer_type()).res
    unranked = UnrankedMemRefType.get(source.type.element_type, None)
    sides = [side.unranked(unranked) if isinstance(side, MemRefDescriptor) else side.value for side in (source, target)]
    pointers = [emit.spill(side, indices.value(1)) for side in sides]
    call_library(op, "memrefCopy", None, indices.size_in_bytes(element), *pointers)
    llvm.StackRestoreOp(stack)
    return []
