"""How a stack slot that holds a struct or an array is split into its fields."""

from collections.abc import Sequence

from dialect_llvm.constraints import bit_width
from dialect_llvm.extensions import SLOT_PARTS
from dialect_llvm.memory import AllocaOp, GEPOp, LoadOp, StoreOp
from dialect_llvm.types import ArrayType, StructType
from dialecta.dialects import ext
from dialecta.ir import IntegerAttr, Operation, Type, Value


def _field(type: Type, index: int | Value) -> Type | None:
    """None unless the type is an aggregate that is known to have this field."""
    if not isinstance(index, int) or index < 0:
        return None
    if StructType.isinstance(type) and index < len(fields := StructType(type).fields):
        return fields[index]
    is_element = ArrayType.isinstance(type) and index < ArrayType(type).num_elements
    return ArrayType(type).element_type if is_element else None


def _addressed_type(op: GEPOp, pointer: Value, type: Type) -> Type | None:
    """The part of a `type` at `pointer` whose address the op gives, if it is known to be one."""
    if op.elem_type.value is not type or op.indices[:1] != [0] or op.res.type is not pointer.type:
        return None
    part: Type | None = type
    for index in op.indices[1:]:
        part = None if part is None else _field(part, index)
    return part


def _fits(op: Operation, pointer: Value, type: Type | None) -> bool:
    """Whether the op is a plain load or store that stays inside a `type` at `pointer`."""
    if not isinstance(op, LoadOp | StoreOp) or op.volatile_ or (isinstance(op, StoreOp) and op.value is pointer):
        return False
    accessed = (op.value if isinstance(op, StoreOp) else op.res).type
    while type is not None and accessed is not type and not 0 < bit_width(accessed) <= bit_width(type):
        type = _field(type, 0)
    return type is not None


def _stays_inside(pointer: Value, type: Type) -> bool:
    pending = [(pointer, type)]
    while pending:
        pointer, type = pending.pop()
        for user in pointer.users:
            if isinstance(user, GEPOp) and (part := _addressed_type(user, pointer, type)) is not None:
                pending.append((user.res, part))
            elif not _fits(user, pointer, type):
                return False
    return True


@SLOT_PARTS.implements(ext.DestructurableAllocationOpInterface, AllocaOp)
class _Fields(ext.Model[AllocaOp], ext.DestructurableAllocationOpInterface):
    def destructurable_slots(self) -> Sequence[ext.MemorySlot]:
        count, type = self.op.arraySize.constant, self.op.elem_type.value
        is_one = isinstance(count, IntegerAttr) and count.value == 1 and not self.op.inalloca
        return [ext.MemorySlot(self.op.res, type)] if is_one and _field(type, 0) is not None else []

    def allocate_part(self, slot: ext.MemorySlot, part: int) -> Value:
        """The accesses may count on the alignment of the whole."""
        op = self.op
        return AllocaOp(op.res.type, op.arraySize, _field(slot.element_type, part), op.alignment).res


@SLOT_PARTS.implements(ext.DestructurableAccessorOpInterface, GEPOp)
class _FieldAddress(ext.Model[GEPOp], ext.DestructurableAccessorOpInterface):
    def accessed_part(self, slot: ext.MemorySlot) -> int | None:
        part, indices = _addressed_type(self.op, *slot), self.op.indices
        if part is None or len(indices) < 2 or not _stays_inside(self.op.res, part):
            return None
        return indices[1] if isinstance(indices[1], int) else None

    def use_part(self, slot: ext.MemorySlot, pointer: Value) -> None:
        _, first, *rest = self.op.indices
        field = _field(slot.element_type, first)

        self.op.replace_with(GEPOp.into(pointer, field, 0, *rest) if field is not None and rest else pointer)


@SLOT_PARTS.implements(ext.DestructurableAccessorOpInterface, LoadOp, StoreOp)
class _FirstField(ext.Model[LoadOp | StoreOp], ext.DestructurableAccessorOpInterface):
    def accessed_part(self, slot: ext.MemorySlot) -> int | None:
        return 0 if _fits(self.op, slot.pointer, _field(slot.element_type, 0)) else None

    def use_part(self, slot: ext.MemorySlot, pointer: Value) -> None:
        self.op.addr = pointer
