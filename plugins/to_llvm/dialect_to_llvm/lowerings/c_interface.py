"""`llvm.emit_c_interface`: the form of a function that C can call or define.

It takes each memref as a pointer to its descriptor, and stores a struct that it returns through a first parameter.
"""

from collections.abc import Mapping

import dialect_llvm as llvm
from dialect_func import FuncOp
from dialect_to_llvm import emit
from dialect_to_llvm.indices import IndexArithmetic
from dialect_to_llvm.lowerings.calling_convention import CallingConvention
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BaseMemRefType,
    DictAttr,
    InsertionPoint,
    Operation,
    SymbolTable,
    Type,
    Value,
)


class CInterface:
    def __init__(self, source: FuncOp, convention: CallingConvention) -> None:
        self._source, self._convention, self._converter = source, convention, convention.converter
        self._name = f"_mlir_ciface_{source.sym_name.value}"
        self._result = convention.result_type(source.result_types)
        self._stored_result = (
            self._result if self._result is not None and llvm.StructType.isinstance(self._result) else None
        )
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
        if self._source.res_attrs is not None and self._returned is not None:
            attributes["res_attrs"] = self._source.res_attrs
        return emit.with_attributes(
            llvm.LLVMFuncOp(self._name, emit.function_type(self._returned, self._parameters)), attributes
        )

    def wrap(self, attributes: Mapping[str, Attribute]) -> None:
        """Defines the C form as a call to the lowered function."""
        entry = self._declare(attributes).regions[0].blocks.append(*self._parameters)
        given = list(entry.arguments)[self._stored_result is not None :]
        with InsertionPoint(entry):
            arguments = []
            for type, value in zip(self._source.argument_types, given, strict=True):
                loaded = (
                    llvm.LoadOp(self._converter.lowered(type), value).res if isinstance(type, BaseMemRefType) else value
                )
                arguments += self._convention.pass_argument(type, loaded)
            results = list(llvm.CallOp(self._result, arguments, callee=self._source.sym_name.value).results)
            if self._stored_result is not None:
                llvm.StoreOp(results.pop(), entry.arguments[0])
            llvm.ReturnOp(*results)

    def forward(self, lowered: Operation, attributes: Mapping[str, Attribute]) -> None:
        """Declares the C form, and defines the lowered function as a call to it."""
        self._declare(attributes)
        lowered.attributes["linkage"] = llvm.LinkageAttr.get(llvm.Linkage.Private)
        entry, indices = lowered.regions[0].blocks.append(), IndexArithmetic(self._converter.index_type)
        with InsertionPoint(entry):
            arguments: list[Value] = []
            if self._stored_result is not None:
                arguments.append(llvm.AllocaOp(self._pointer, indices.value(1), self._stored_result).res)
            for type in self._source.argument_types:
                parts = [entry.add_argument(part, lowered.location) for part in self._convention.parameter_types(type)]
                value = self._convention.receive_argument(type, parts)
                arguments.append(emit.spill(value, indices.value(1)) if isinstance(type, BaseMemRefType) else value)
            results = list(llvm.CallOp(self._returned, arguments, callee=self._name).results)
            if self._stored_result is not None:
                results = [llvm.LoadOp(self._stored_result, arguments[0]).res]
            llvm.ReturnOp(*results)
