"""How arguments and results cross a call."""

from collections.abc import Sequence

import dialect_llvm as llvm
from dialect_llvm import FunctionType, VoidType
from dialect_to_llvm import emit
from dialect_to_llvm.descriptors import MemRefDescriptor, UnrankedMemRefDescriptor, descriptor_fields, pack, unpack
from dialect_to_llvm.library import call_library
from dialect_to_llvm.type_converter import LLVMTypeConverter
from dialecta.ir import DYNAMIC, BaseMemRefType, IntegerType, MemRefType, Operation, Type, UnrankedMemRefType, Value
from dialecta.rewrite import NoMatchError


class CallingConvention:
    """A memref argument is passed as the scalars of its descriptor, and several results as one struct.

    With bare pointers, a memref is passed and returned as its aligned pointer, and its type must tell the rest.
    """

    def __init__(self, converter: LLVMTypeConverter, function: Operation | None) -> None:
        self.converter = converter
        is_marked = function is not None and "llvm.bareptr" in function.attributes
        self.has_bare_pointers = converter.options.use_bare_pointers or is_marked

    def _passed_type(self, type: Type) -> Type:
        lowered = self.converter.lowered(type)
        if any(kind.isinstance(lowered) for kind in (VoidType, FunctionType)):
            raise NoMatchError(f"no value of type '{type}' can cross a call")
        if not (self.has_bare_pointers and isinstance(type, BaseMemRefType)):
            return lowered
        if isinstance(type, MemRefType):
            strides, offset = type.get_strides_and_offset()
            if DYNAMIC not in (*type.shape, *strides, offset):
                return self.converter.pointer_type(type)
        raise NoMatchError(f"a bare pointer cannot stand for '{type}'")

    def parameter_types(self, type: Type) -> list[Type]:
        passed = self._passed_type(type)
        if isinstance(type, BaseMemRefType) and not self.has_bare_pointers:
            return [field for field, _ in descriptor_fields(self.converter, type)]
        return [passed]

    def result_type(self, types: Sequence[Type]) -> Type | None:
        passed = [self._passed_type(type) for type in types]
        try:
            result = llvm.StructType.get_literal(passed) if len(passed) > 1 else next(iter(passed), None)
            emit.function_type(result, [])
        except ValueError as error:
            raise NoMatchError(str(error)) from None
        return result

    def pass_argument(self, type: Type, value: Value) -> list[Value]:
        if isinstance(type, MemRefType) and self.has_bare_pointers:
            return [MemRefDescriptor(self.converter, type, value).aligned()]
        return unpack(self.converter, type, value) if isinstance(type, BaseMemRefType) else [value]

    def receive_argument(self, type: Type, parameters: Sequence[Value]) -> Value:
        if isinstance(type, MemRefType) and self.has_bare_pointers:
            strides, offset = type.get_strides_and_offset()
            return pack(self.converter, type, [parameters[0], parameters[0], offset, *type.shape, *strides])
        return pack(self.converter, type, parameters) if isinstance(type, BaseMemRefType) else parameters[0]

    def pass_results(self, user: Operation, types: Sequence[Type], values: Sequence[Value]) -> list[Value]:
        """The operand of the return, if it has one."""
        result, passed = self.result_type(types), list(values)
        for position, type in enumerate(types):
            if isinstance(type, UnrankedMemRefType):
                passed[position] = self._move_descriptor(user, type, values[position], to_heap=True)
            elif isinstance(type, MemRefType) and self.has_bare_pointers:
                passed[position] = self.pass_argument(type, values[position])[0]
        return passed if result is None or len(passed) == 1 else [emit.aggregate(result, passed)]

    def receive_results(self, user: Operation, types: Sequence[Type], returned: Sequence[Value]) -> list[Value]:
        values = list(returned)
        if len(types) > 1:
            values = [emit.extract(returned[0], at) for at in range(len(types))]
        for position, type in enumerate(types):
            if isinstance(type, UnrankedMemRefType):
                values[position] = self._move_descriptor(user, type, values[position], to_heap=False)
            elif self.has_bare_pointers:
                values[position] = self.receive_argument(type, [values[position]])
        return values

    def _move_descriptor(self, user: Operation, type: UnrankedMemRefType, value: Value, *, to_heap: bool) -> Value:
        """What an unranked memref points to is on the stack, so it crosses a return on the heap."""
        descriptor, pointer = UnrankedMemRefDescriptor(self.converter, type, value), self.converter.pointer_type()
        rank, source = descriptor.rank(), descriptor.ranked()
        size = descriptor.ranked_bytes(rank)
        if to_heap:
            (copy,) = call_library(user, "malloc", pointer, size)
        else:
            copy = llvm.AllocaOp(pointer, size, IntegerType.get_signless(8), alignment=8).res
        llvm.MemcpyOp(copy, source, size, isVolatile=False)
        if not to_heap:
            call_library(user, "free", None, source)
        return pack(self.converter, type, [rank, copy])
