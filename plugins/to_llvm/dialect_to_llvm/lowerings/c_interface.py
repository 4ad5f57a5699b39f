"""`llvm.emit_c_interface`: the form of a function that C can call or define.

It takes each memref as a pointer to its descriptor, and stores a struct that it returns through a first parameter.
"""

from collections.abc import Mapping

from dialect_func import FuncOp
from dialect_llvm import Linkage, LinkageAttr
from dialect_to_llvm import emit
from dialect_to_llvm.indices import IndexArithmetic
from dialect_to_llvm.lowerings.calling_convention import CallingConvention
from dialecta.ir import ArrayAttr, Attribute, BaseMemRefType, DictAttr, InsertionPoint, Operation, SymbolTable, Type


class CInterface:
    def __init__(self, source: FuncOp, convention: CallingConvention) -> None:
        self._source, self._convention, self._converter = source, convention, convention.converter
        self._name = f"_mlir_ciface_{source.sym_name.value}"
        self._result = convention.result_type(source.result_types)
        self._stored_result = self._result if self._result is not None and emit.is_struct(self._result) else None
        self._returned = self._result if self._stored_result is None else None
        self._pointer = self._converter.pointer_type()
        self._parameters: list[Type] = [self._pointer] * (self._stored_result is not None) + [
            self._pointer if isinstance(type, BaseMemRefType) else self._converter.lowered(type)
            for type in source.argument_types
        ]

    def _declare(self, attributes: Mapping[str, Attribute]) -> Operation:
        if (other := SymbolTable.lookup_nearest(self._source, self._name)) is not None:
            error = self._source.error(f"needs the name '{self._name}' for its C interface, but that is taken")
            raise error.note("by this symbol", other.location)
        attributes = dict(attributes)
        if self._source.arg_attrs_ is not None:
            leading = [DictAttr.get({})] * (self._stored_result is not None)
            attributes["arg_attrs"] = ArrayAttr.get([*leading, *self._source.arg_attrs_])
        return emit.function(self._name, emit.function_type(self._returned, self._parameters), **attributes)

    def wrap(self, attributes: Mapping[str, Attribute]) -> None:
        """Defines the C form as a call to the lowered function."""
        entry = self._declare(attributes).regions[0].blocks.append(*self._parameters)
        given = list(entry.arguments)[self._stored_result is not None :]
        with InsertionPoint(entry):
            arguments = []
            for type, value in zip(self._source.argument_types, given, strict=True):
                loaded = emit.load(value, self._converter.lowered(type)) if isinstance(type, BaseMemRefType) else value
                arguments += self._convention.pass_argument(type, loaded)
            results = emit.call(self._source.sym_name.value, self._result, arguments)
            if self._stored_result is not None:
                emit.store(results.pop(), entry.arguments[0])
            emit.operation("return", [], results)

    def forward(self, lowered: Operation, attributes: Mapping[str, Attribute]) -> None:
        """Declares the C form, and defines the lowered function as a call to it."""
        self._declare(attributes)
        lowered.attributes["linkage"] = LinkageAttr.get(Linkage.Private)
        entry, indices = lowered.regions[0].blocks.append(), IndexArithmetic(self._converter.index_type)
        with InsertionPoint(entry):
            arguments = []
            if self._stored_result is not None:
                arguments.append(emit.alloca(self._pointer, self._stored_result, indices.value(1)))
            for type in self._source.argument_types:
                parts = [entry.add_argument(part, lowered.location) for part in self._convention.parameter_types(type)]
                value = self._convention.receive_argument(type, parts)
                arguments.append(emit.spill(value, indices.value(1)) if isinstance(type, BaseMemRefType) else value)
            results = emit.call(self._name, self._returned, arguments)
            if self._stored_result is not None:
                results = [emit.load(arguments[0], self._stored_result)]
            emit.operation("return", [], results)
