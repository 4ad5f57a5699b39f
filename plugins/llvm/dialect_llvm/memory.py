"""Stack slots, addresses, loads, stores and atomics."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from dialect_llvm.attributes.aliasing import MemoryAccess
from dialect_llvm.attributes.basic import DereferenceableAttr
from dialect_llvm.constants import UndefOp
from dialect_llvm.constraints import (
    SAME,
    Compatible,
    Int,
    IntLike,
    Loadable,
    Pointer,
    PointerLike,
    any_float,
    any_pointer,
    bit_width,
    is_compatible_float,
)
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import AtomicBinOp, AtomicOrdering, GEPNoWrapFlags
from dialect_llvm.types import ArrayType, PointerType, StructType, TargetExtType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Effect, EffectKind, EnumAttr, Folded, Operand, Operands, Result
from dialecta.ir import (
    DenseI32ArrayAttr,
    IntegerAttr,
    IntegerType,
    Region,
    StringAttr,
    Type,
    TypeAttr,
    UnitAttr,
    Value,
    VectorType,
    element_type_or_self,
)

DYNAMIC_INDEX = -(1 << 31)
"""In `rawConstantIndices`, stands for the next of the `dynamicIndices`."""

_INDEX_BITS = 29


class AllocaOp(ext.Operation, ext.PromotableAllocationOpInterface, ext.Inlinable, dialect=LLVM, name="alloca"):
    """Room on the stack for `arraySize` elements, until the function returns."""

    prints_from_signature = True

    res: Result[Annotated[Pointer, EffectKind.ALLOCATE]]
    arraySize: Operand[Int]
    elem_type: Attr[TypeAttr]
    alignment: Attr[ext.I64Attr | None] = ext.attribute(default=None)
    inalloca: bool = False

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        if parser.accept("inalloca"):
            state.attributes["inalloca"] = UnitAttr.get(parser.context)
        size = parser.parse_operand()
        parser.expect("x")
        state.attributes["elem_type"] = TypeAttr.get(parser.parse_type())
        state.attributes.update(parser.parse_attribute_dict())
        if isinstance(alignment := state.attributes.get("alignment"), IntegerAttr) and not alignment.value:
            del state.attributes["alignment"]
        parser.expect(":")
        start, type = parser.position, parser.parse_function_type()
        if len(type.inputs) != 1 or len(type.results) != 1:
            raise parser.error("expected trailing function type with one argument and one result", start)
        state.operands, state.types = [parser.resolve(size, type.inputs[0])], type.results

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" inalloca " if self.inalloca else " ", self.arraySize, " x ", self.elem_type.value)
        is_aligned = self.alignment is not None and self.alignment.value
        printer.print_attribute_dict(
            dict(self.attributes.items()), ("elem_type", "inalloca", "" if is_aligned else "alignment")
        )
        printer.write(" : ")
        printer.print_functional_type(self)

    def verify_signature(self) -> None:
        type = self.elem_type.value
        if TargetExtType.isinstance(type) and not TargetExtType(type).supports_memory_ops:
            raise self.error("this target extension type cannot be used in alloca")

    def may_be_inlined(self, into: Region) -> bool:
        """The room would last as long as the caller, and grow with each call in a loop."""
        return False

    def promotable_slots(self) -> Sequence[ext.MemorySlot]:
        return [ext.MemorySlot(self.res, self.elem_type.value)] if self.block.is_entry else []

    def default_value(self, slot: ext.MemorySlot) -> Value:
        return UndefOp(slot.element_type).res


class Indices(ext.Directive):
    """Integers and values, mixed."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], list[int]]:
        def index() -> ext.UnresolvedOperand | int:
            start, constant = parser.position, parser.parse_optional_integer(32)
            if constant == DYNAMIC_INDEX:
                raise parser.error("integer value too large", start)
            return parser.parse_operand() if constant is None else constant

        indices = [] if parser.peek("]") else parser.parse_list(index)
        dynamic = [item for item in indices if not isinstance(item, int)]
        return dynamic, [item if isinstance(item, int) else DYNAMIC_INDEX for item in indices]

    @staticmethod
    def print(printer: ext.OpPrinter, op: "GEPOp", *fields: object) -> None:
        printer.print_list(op.indices, lambda index: printer.print(str(index) if isinstance(index, int) else index))


class NoWrap(ext.Directive):
    """` inbounds|nuw`"""

    parse = staticmethod(GEPNoWrapFlags.parse_optional)

    @staticmethod
    def print(printer: ext.OpPrinter, op: "GEPOp", flags: IntegerAttr) -> None:
        if flags.value:
            printer.write(f" {GEPNoWrapFlags(flags.value)}")


class GEPOp(
    ext.Operation,
    dialect=LLVM,
    name="getelementptr",
    traits=[ext.Pure],
    directives=[Indices, NoWrap],
    format="""
        `` custom<NoWrap>($noWrapFlags) $base `[` custom<Indices>($dynamicIndices, $rawConstantIndices) `]` attr-dict
        `:` functional-type(operands, results) `,` $elem_type
    """,
):
    """The address of an element, or of a part of one."""

    prints_from_signature = True

    res: Result[PointerLike]
    base: Operand[PointerLike]
    dynamicIndices: Operands[IntLike]
    rawConstantIndices: Attr[DenseI32ArrayAttr]
    elem_type: Attr[TypeAttr]
    noWrapFlags: EnumAttr[GEPNoWrapFlags] = ext.attribute(default=GEPNoWrapFlags.none, native=True)

    @classmethod
    def into(cls, base: Value, element: Type, *indices: int | Value, no_wrap: int = 0) -> "GEPOp":
        """Builds the op from indices that are numbers or values. It has the type of `base`."""
        numbers = [index if isinstance(index, int) else DYNAMIC_INDEX for index in indices]
        return cls(base.type, base, [index for index in indices if isinstance(index, Value)], numbers, element, no_wrap)

    @property
    def indices(self) -> list[int | Value]:
        dynamic = iter(self.dynamicIndices)
        return [next(dynamic) if index == DYNAMIC_INDEX else index for index in self.rawConstantIndices.values]

    def verify_signature(self) -> None:
        indices, type = self.rawConstantIndices.values, self.elem_type.value
        if indices.count(DYNAMIC_INDEX) != len(self.dynamicIndices):
            raise self.error("expected as many dynamic indices as specified in 'rawConstantIndices'")
        if self.noWrapFlags.value & GEPNoWrapFlags.inbounds == GEPNoWrapFlags.inbounds_flag:
            raise self.error("'inbounds_flag' cannot be used directly.")
        for place, index in enumerate(indices[1:], 1):
            if StructType.isinstance(type):
                if index == DYNAMIC_INDEX:
                    raise self.error(f"expected index {place} indexing a struct to be constant")
                if not 0 <= index < len(StructType(type).fields):
                    raise self.error(f"index {place} indexing a struct is out of bounds")
                type = StructType(type).fields[index]
            elif ArrayType.isinstance(type):
                type = ArrayType(type).element_type
            elif isinstance(type, VectorType):
                type = type.element_type
            else:
                raise self.error(f"type '{type}' cannot be indexed (index #{place})")

    def fold(self) -> Folded:
        indices = [index if isinstance(index, int) else _small_constant(index) for index in self.indices]
        if indices == [0] and self.base.type is self.res.type:
            return self.base
        dynamic = [index for index in indices if not isinstance(index, int)]
        if len(dynamic) == len(self.dynamicIndices):
            return None
        self.dynamicIndices = dynamic
        self.rawConstantIndices = [index if isinstance(index, int) else DYNAMIC_INDEX for index in indices]
        return True


def _small_constant(index: Value) -> int | Value:
    if isinstance(index.constant, IntegerAttr) and isinstance(index.type, IntegerType):
        value = ext.to_signed(index.constant.signed, index.type.width)
        if value == ext.to_signed(value, _INDEX_BITS):
            return value
    return index


def _is_atomic_type(type: Type) -> bool:
    width = bit_width(type)
    is_number = isinstance(type, IntegerType) or is_compatible_float(type)
    return PointerType.isinstance(type) or (is_number and width >= 8 and width.bit_count() == 1)


class Access(MemoryAccess):
    alignment: Attr[ext.I64Attr | None] = ext.attribute(default=None, kw_only=True)
    volatile_: bool = ext.attribute(default=False, kw_only=True, name="volatile_")
    syncscope: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)


class Transfer(Access, ext.PromotableMemOpInterface):
    nontemporal: bool = ext.attribute(default=False, kw_only=True)
    invariantGroup: bool = ext.attribute(default=False, kw_only=True)
    ordering: EnumAttr[AtomicOrdering] = ext.attribute(default=AtomicOrdering.not_atomic, kw_only=True)

    def _verify_atomicity(self, type: Type, unsupported: AtomicOrdering) -> None:
        if not self.ordering.value:
            if self.syncscope is not None:
                raise self.error("expected syncscope to be null for non-atomic access")
        elif not _is_atomic_type(type):
            raise self.error(f"unsupported type '{type}' for atomic access")
        elif self.ordering.value in (unsupported, AtomicOrdering.acq_rel):
            raise self.error(f"unsupported ordering '{AtomicOrdering(self.ordering.value)}'")
        elif self.alignment is None:
            raise self.error("expected alignment for atomic access")

    def _ordering_effects(self) -> list[Effect]:
        """A volatile or ordered access is seen by, and sees, all of memory."""
        is_plain = not self.volatile_ and self.ordering.value <= AtomicOrdering.unordered
        return [] if is_plain else [Effect(EffectKind.WRITE), Effect(EffectKind.READ)]


_ATOMIC = "(`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?"


class LoadOp(
    Transfer,
    name="load",
    format=f"""
        (`volatile` $volatile_^)? $addr {_ATOMIC} (`invariant` $invariant^)? (`invariant_group` $invariantGroup^)?
        (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($addr) `->` type($res)
    """,
):
    """Reads memory."""

    res: Result[Loadable]
    addr: Operand[Pointer]
    invariant: bool = False
    dereferenceable: Attr[DereferenceableAttr | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        if self.dereferenceable is not None and not PointerType.isinstance(self.res.type):
            raise self.error("expected op to return a single LLVM pointer type")
        self._verify_atomicity(self.res.type, AtomicOrdering.release)

    def effects(self) -> Iterable[Effect]:
        return [Effect(EffectKind.READ, self.addr), *self._ordering_effects()]

    def is_promotable(self, slot: ext.MemorySlot) -> bool:
        return self.res.type is slot.element_type and not self.volatile_

    def stored_value(self, slot: ext.MemorySlot) -> None:
        return None


class StoreOp(
    Transfer,
    name="store",
    format=f"""
        (`volatile` $volatile_^)? $value `,` $addr {_ATOMIC} (`invariant_group` $invariantGroup^)?
        attr-dict `:` type($value) `,` type($addr)
    """,
):
    """Writes memory."""

    value: Operand[Loadable]
    addr: Operand[Pointer]

    def verify_signature(self) -> None:
        self._verify_atomicity(self.value.type, AtomicOrdering.acquire)

    def effects(self) -> Iterable[Effect]:
        return [Effect(EffectKind.WRITE, self.addr), *self._ordering_effects()]

    def is_promotable(self, slot: ext.MemorySlot) -> bool:
        return self.value is not slot.pointer and self.value.type is slot.element_type and not self.volatile_

    def stored_value(self, slot: ext.MemorySlot) -> Value:
        return self.value


_fixed_vector = ext.Constraint(
    "LLVM dialect-compatible fixed-length vector type", lambda type: isinstance(type, VectorType) and not type.scalable
)
_Updated = Annotated[Type, any_float | any_pointer | ext.signless_int | _fixed_vector, SAME]
_Exchanged = Annotated[Type, ext.signless_int | any_pointer, SAME]


class AtomicRMWOp(
    Access,
    name="atomicrmw",
    format="""
        (`volatile` $volatile_^)? $bin_op $ptr `,` $val (`syncscope` `(` $syncscope^ `)`)? $ordering
        attr-dict `:` type($ptr) `,` type($val)
    """,
):
    """Updates memory in one step, and gives the old value."""

    res: Result[_Updated] = ext.result(infer_type=True)
    bin_op: EnumAttr[AtomicBinOp]
    ptr: Operand[Pointer]
    val: Operand[_Updated]
    ordering: EnumAttr[AtomicOrdering]

    def verify_signature(self) -> None:
        type, update = self.val.type, AtomicBinOp(self.bin_op.value)
        if update.name.startswith("f"):
            if not is_compatible_float(element_type_or_self(type)):
                noun = "type for vector element" if isinstance(type, VectorType) else "type"
                raise self.error(f"expected LLVM IR floating point {noun}")
        elif update is AtomicBinOp.xchg:
            if not _is_atomic_type(type):
                raise self.error("unexpected LLVM IR type for 'xchg' bin_op")
        elif not isinstance(type, IntegerType) or type.width not in (8, 16, 32, 64):
            raise self.error("expected LLVM IR integer type")
        if self.ordering.value < AtomicOrdering.monotonic:
            raise self.error("expected at least 'monotonic' ordering")


_with_success = ext.TypeFrom(
    "val",
    lambda type: StructType.get_literal([type, IntegerType.get_signless(1, type.context)]),
    "result #0 has an LLVM struct type consisting of the type of operand #2 and a bool",
)


class AtomicCmpXchgOp(
    Access,
    name="cmpxchg",
    format="""
        (`weak` $weak^)? (`volatile` $volatile_^)? $ptr `,` $cmp `,` $val (`syncscope` `(` $syncscope^ `)`)?
        $success_ordering $failure_ordering attr-dict `:` type($ptr) `,` type($val)
    """,
):
    """Stores `val` if memory holds `cmp`. Gives the old value, and whether it stored."""

    res: Result[Annotated[StructType, _with_success]] = ext.result(infer_type=True)
    ptr: Operand[Pointer]
    cmp: Operand[_Exchanged]
    val: Operand[_Exchanged]
    success_ordering: EnumAttr[AtomicOrdering]
    failure_ordering: EnumAttr[AtomicOrdering]
    weak: bool = False

    def verify_signature(self) -> None:
        if not _is_atomic_type(self.val.type):
            raise self.error("unexpected LLVM IR type")
        if min(self.success_ordering.value, self.failure_ordering.value) < AtomicOrdering.monotonic:
            raise self.error("ordering must be at least 'monotonic'")
        if self.failure_ordering.value in (AtomicOrdering.release, AtomicOrdering.acq_rel):
            raise self.error("failure ordering cannot be 'release' or 'acq_rel'")


class FenceOp(
    ext.Operation, dialect=LLVM, name="fence", format="(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict"
):
    """Orders the accesses around it."""

    ordering: EnumAttr[AtomicOrdering]
    syncscope: Attr[StringAttr | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        if self.ordering.value < AtomicOrdering.acquire:
            raise self.error("can be given only acquire, release, acq_rel, and seq_cst orderings")


class VaArgOp(ext.Operation, dialect=LLVM, name="va_arg", format="$arg attr-dict `:` functional-type($arg, $res)"):
    """Takes the next variadic argument."""

    res: Result[Compatible]
    arg: Operand[Pointer]
