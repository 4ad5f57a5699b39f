"""What takes more than one llvm op's own builder. Everything is built at the current insertion point."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import dialect_llvm as llvm
from dialecta.dialects import ext
from dialecta.ir import (
    Attribute,
    DenseElementsAttr,
    DenseI64ArrayAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    StringAttr,
    Type,
    Value,
    VectorType,
    element_type_or_self,
)

_Op = TypeVar("_Op", bound=Operation)


def with_attributes(op: _Op, attributes: Mapping[str, Attribute]) -> _Op:
    """Sets attributes that the op's builder does not know, such as the discardable ones of what it replaces."""
    for name, attribute in attributes.items():
        op.attributes[name] = attribute
    return op


def function_type(result: Type | None, parameters: Sequence[Type], *, is_variadic: bool = False) -> Type:
    """No `result` means void."""
    return llvm.FunctionType.get(llvm.VoidType.get() if result is None else result, parameters, is_variadic)


def number(type: Type, number: float) -> Value:
    """An integer or a float, or a vector that is filled with one."""
    element = element_type_or_self(type)
    is_float = isinstance(element, FloatType)
    scalar = FloatAttr.get(element, number) if is_float else IntegerAttr.get(element, int(number))
    value = DenseElementsAttr.get_splat(type, scalar) if isinstance(type, VectorType) else scalar
    return llvm.ConstantOp(type, value).res


class FloatClass(enum.IntFlag):
    """The masks of `llvm.is.fpclass`, each for both signs."""

    NAN = 0x003
    INFINITE = 0x204
    NORMAL = 0x108
    SUBNORMAL = 0x090
    ZERO = 0x060
    FINITE = NORMAL | SUBNORMAL | ZERO


def is_in_class(number: Value, classes: FloatClass) -> Value:
    """Whether a float, or each in a vector, is of one of these classes."""
    return llvm.IsFPClass(ext.with_i1_elements(number.type), number, int(classes)).res


@ext.memoized
def _access(
    whole: Type, kind: type[ext.Operation], position: tuple[int, ...]
) -> tuple[Callable[[list[Value], Sequence[Type]], Operation], Type]:
    """A builder, and the type of the part. Tuned: most lowered ops read or write one of a few fields."""
    return kind.factory({"position": DenseI64ArrayAttr.get(position)}, whole.context), llvm.type_at(whole, position)


def extract(container: Value, *position: int) -> Value:
    """A part of a struct or an array."""
    build, part = _access(container.type, llvm.ExtractValueOp, position)
    return build([container], [part]).result


def insert(container: Value, member: Value, *position: int) -> Value:
    """A struct or an array with one part replaced."""
    build, _ = _access(container.type, llvm.InsertValueOp, position)
    return build([container, member], [container.type]).result


def aggregate(type: Type, members: Sequence[Value]) -> Value:
    """A struct or an array of these members."""
    built: Value = llvm.PoisonOp(type).res
    for position, member in enumerate(members):
        built = insert(built, member, position)
    return built


def to_space(pointer: Value, type: Type) -> Value:
    """The pointer as one of `type`, which may be in another address space."""
    return pointer if pointer.type == type else llvm.AddrSpaceCastOp(type, pointer).res


def spill(spilled: Value, one: Value) -> Value:
    """The address of a copy on the stack."""
    address = llvm.AllocaOp(llvm.PointerType.get(0), one, spilled.type).res
    llvm.StoreOp(spilled, address)
    return address


def assume(tag: str, *operands: Value) -> None:
    """Promises what an operand bundle of `llvm.assume` says."""
    llvm.AssumeOp(number(IntegerType.get_signless(1), 1), [operands], op_bundle_tags=[StringAttr.get(tag)])
