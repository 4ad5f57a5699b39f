"""Builds llvm ops at the current insertion point. Most are chosen from tables, so they go by their mnemonics."""

import enum
from collections.abc import Mapping, Sequence

import dialect_llvm as llvm
from dialect_llvm.memory import DYNAMIC_INDEX
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    Block,
    BoolAttr,
    Context,
    DenseElementsAttr,
    DenseI32ArrayAttr,
    DenseI64ArrayAttr,
    FlatSymbolRefAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    StringAttr,
    Type,
    TypeAttr,
    UnitAttr,
    Value,
    VectorType,
    element_type_or_self,
    with_element_type,
)


def pointer_type(address_space: int, context: Context) -> Type:
    return llvm.PointerType.get(address_space, context=context)


def struct_type(members: Sequence[Type]) -> Type:
    return llvm.StructType.get_literal(members, context=members[0].context)


def array_type(element: Type, size: int) -> Type:
    return llvm.ArrayType.get(element, size, context=element.context)


def function_type(result: Type | None, parameters: Sequence[Type], *, is_variadic: bool = False) -> Type:
    return llvm.FunctionType.get(llvm.VoidType.get() if result is None else result, parameters, is_variadic)


def is_struct(type: Type) -> bool:
    return llvm.StructType.isinstance(type)


def is_variadic(function_type: Type) -> bool:
    return llvm.FunctionType(function_type).is_var_arg


def integer(number: int, width: int = 64) -> IntegerAttr:
    return IntegerAttr.get(IntegerType.get_signless(width), int(number))


def operation(
    name: str,
    results: Sequence[Type] = (),
    operands: Sequence[Value] = (),
    attributes: Mapping[str, Attribute] | None = None,
    *,
    successors: Sequence[Block] = (),
    regions: int = 0,
) -> Operation:
    return Operation.create(f"llvm.{name}", results, operands, attributes, successors, regions)


def value(name: str, type: Type, /, *operands: Value, **attributes: Attribute) -> Value:
    return operation(name, [type], operands, attributes).result


def binary(name: str, lhs: Value, rhs: Value, **attributes: Attribute) -> Value:
    return value(name, lhs.type, lhs, rhs, **attributes)


def constant(type: Type, attribute: Attribute) -> Value:
    return value("mlir.constant", type, value=attribute)


def number(type: Type, number: float) -> Value:
    """An integer or a float, or a vector that is filled with one."""
    element = element_type_or_self(type)
    is_float = isinstance(element, FloatType)
    scalar = FloatAttr.get(element, number) if is_float else IntegerAttr.get(element, int(number))
    return constant(type, DenseElementsAttr.get_splat(type, scalar) if isinstance(type, VectorType) else scalar)


def poison(type: Type) -> Value:
    return value("mlir.poison", type)


def _comparison(name: str, predicate: int, lhs: Value, rhs: Value) -> Value:
    return value(name, with_element_type(lhs.type, IntegerType.get_signless(1)), lhs, rhs, predicate=integer(predicate))


def compare(predicate: str, lhs: Value, rhs: Value) -> Value:
    return _comparison("icmp", llvm.ICmpPredicate[predicate], lhs, rhs)


def compare_floats(predicate: str, lhs: Value, rhs: Value) -> Value:
    return _comparison("fcmp", llvm.FCmpPredicate[predicate], lhs, rhs)


class FloatClass(enum.IntFlag):
    """The masks of `llvm.is.fpclass`, each for both signs."""

    NAN = 0x003
    INFINITE = 0x204
    NORMAL = 0x108
    SUBNORMAL = 0x090
    ZERO = 0x060
    FINITE = NORMAL | SUBNORMAL | ZERO


def is_in_class(number: Value, classes: FloatClass) -> Value:
    type = with_element_type(number.type, IntegerType.get_signless(1))
    return value("intr.is.fpclass", type, number, bit=integer(classes, 32))


def select(condition: Value, if_true: Value, if_false: Value) -> Value:
    return value("select", if_true.type, condition, if_true, if_false)


def extract(container: Value, type: Type, *position: int) -> Value:
    return value("extractvalue", type, container, position=DenseI64ArrayAttr.get(position))


def insert(container: Value, member: Value, *position: int) -> Value:
    return value("insertvalue", container.type, container, member, position=DenseI64ArrayAttr.get(position))


def aggregate(type: Type, members: Sequence[Value]) -> Value:
    built = poison(type)
    for position, member in enumerate(members):
        built = insert(built, member, position)
    return built


def element_pointer(base: Value, element: Type, *indices: int | Value, no_wrap: int = 0) -> Value:
    constants = DenseI32ArrayAttr.get([index if isinstance(index, int) else DYNAMIC_INDEX for index in indices])
    values = [index for index in indices if isinstance(index, Value)]
    attributes = {"rawConstantIndices": constants, "elem_type": TypeAttr.get(element)}
    return value("getelementptr", base.type, base, *values, **attributes, noWrapFlags=integer(no_wrap, 32))


def to_space(pointer: Value, type: Type) -> Value:
    return pointer if pointer.type == type else value("addrspacecast", type, pointer)


def address_of(symbol: str, type: Type) -> Value:
    return value("mlir.addressof", type, global_name=FlatSymbolRefAttr.get(symbol))


def alloca(type: Type, element: Type, count: Value, alignment: int | None = None) -> Value:
    aligned = {"alignment": integer(alignment)} if alignment else {}
    return value("alloca", type, count, elem_type=TypeAttr.get(element), **aligned)


def load(address: Value, type: Type, **attributes: Attribute) -> Value:
    return value("load", type, address, **attributes)


def store(stored: Value, address: Value, **attributes: Attribute) -> Operation:
    return operation("store", [], [stored, address], attributes)


def spill(spilled: Value, one: Value) -> Value:
    """The address of a copy on the stack."""
    address = alloca(pointer_type(0, spilled.context), spilled.type, one)
    store(spilled, address)
    return address


def copy_bytes(target: Value, source: Value, size: Value) -> None:
    operation("intr.memcpy", [], [target, source, size], {"isVolatile": BoolAttr.get(False)})


def assume(tag: str, *operands: Value) -> None:
    """Promises what an operand bundle of `llvm.assume` says."""
    sizes, tags = DenseI32ArrayAttr.get([len(operands)]), ArrayAttr.get([StringAttr.get(tag)])
    true = number(IntegerType.get_signless(1), 1)
    operation("intr.assume", [], [true, *operands], {"op_bundle_sizes": sizes, "op_bundle_tags": tags})


def branch(target: Block, *operands: Value) -> None:
    operation("br", [], operands, successors=[target])


def branch_if(condition: Value, then: Block, otherwise: Block, *, otherwise_operands: Sequence[Value] = ()) -> None:
    sizes = {"operandSegmentSizes": DenseI32ArrayAttr.get([1, 0, len(otherwise_operands)])}
    operation("cond_br", [], [condition, *otherwise_operands], sizes, successors=[then, otherwise])


def call(callee: str | Value, result: Type | None, arguments: Sequence[Value], /, **extra: Attribute) -> list[Value]:
    operands = list(arguments) if isinstance(callee, str) else [callee, *arguments]
    attributes: dict[str, Attribute] = {
        **extra,
        "operandSegmentSizes": DenseI32ArrayAttr.get([len(operands), 0]),
        "op_bundle_sizes": DenseI32ArrayAttr.get([]),
    }
    if isinstance(callee, str):
        attributes["callee"] = FlatSymbolRefAttr.get(callee)
    return list(operation("call", [] if result is None else [result], operands, attributes).results)


def function(name: str, type: Type, /, **attributes: Attribute) -> Operation:
    attributes |= {"sym_name": StringAttr.get(name), "function_type": TypeAttr.get(type)}
    return operation("func", attributes=attributes, regions=1)


def global_variable(
    name: str, type: Type, initial: Attribute | None, *, is_private: bool, is_constant: bool, address_space: int = 0
) -> Operation:
    attributes = {
        "sym_name": StringAttr.get(name),
        "global_type": TypeAttr.get(type),
        "linkage": llvm.LinkageAttr.get(llvm.Linkage.Private if is_private else llvm.Linkage.External),
        "addr_space": integer(address_space, 32),
    }
    if initial is not None:
        attributes["value"] = initial
    if is_constant:
        attributes["constant"] = UnitAttr.get()
    return operation("mlir.global", attributes=attributes, regions=1)
