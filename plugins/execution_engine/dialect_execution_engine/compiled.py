"""Compiled functions that take and return NumPy arrays and Python numbers."""

import ctypes
import itertools
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from dialect_execution_engine import support
from dialect_execution_engine.engine import Paths
from dialect_execution_engine.escapes import Escapes
from dialect_execution_engine.guarded import GuardedEngine
from dialect_execution_engine.lowering import lower_to_llvm
from dialect_execution_engine.scalars import Codec, scalar_codec
from dialecta.dialects.ext import FunctionOpInterface
from dialecta.ir import BaseMemRefType, Context, Module, Operation, SymbolTable, TensorType, Type


class _Definition(NamedTuple):
    symbol: str
    argument_types: list[Type]
    result_types: list[Type]


def _codec(name: str, type: Type) -> Codec:
    codec: Codec | None
    if isinstance(type, BaseMemRefType | TensorType):  # only this needs NumPy, which is slow to import
        codec = import_module("dialect_execution_engine.arrays").array_codec(type)
    else:
        codec = scalar_codec(type)
    if codec is None:
        raise TypeError(f"'{name}' cannot be called from Python, which has no value of type '{type}'")
    return codec


class CompiledFunction:
    """Checks all its arguments before any native code runs. Returns None, a result, or a tuple of several."""

    def __init__(self, engine: GuardedEngine, name: str, definition: _Definition) -> None:
        self.name, self.argument_types, self.result_types = name, definition.argument_types, definition.result_types
        self._parameters = [_codec(name, type) for type in self.argument_types]
        self._results: list[tuple[Codec, slice]] = []
        self._result_size = 0
        for codec in [_codec(name, type) for type in self.result_types]:
            start = self._result_size + -self._result_size % codec.alignment
            self._result_size = start + codec.size
            self._results.append((codec, slice(start, self._result_size)))
        if not (address := engine.raw_lookup(definition.symbol)):
            raise TypeError(f"'{name}' cannot be called from Python: it is variadic, or '_mlir_{name}' is taken")
        self._engine, self._address, self._begin_call = engine, address, engine.call_factory(definition.symbol)

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) != len(self._parameters):
            raise TypeError(f"'{self.name}' takes {len(self._parameters)} arguments, but {len(arguments)} were given")
        call, parameters = self._begin_call(), []
        for position, (codec, argument) in enumerate(zip(self._parameters, arguments, strict=True)):
            try:
                parameters += codec.encode(argument, call)
            except (TypeError, ValueError, OverflowError) as error:
                place = f"argument {position} of '{self.name}', of type '{self.argument_types[position]}'"
                raise type(error)(f"{place}: {error}") from None
        # One buffer has the parameters and then the results, with room for the padding at the end of a struct.
        given = b"".join(parameters)
        frame = ctypes.create_string_buffer(given, len(given) + self._result_size + 16)
        addresses = itertools.accumulate(map(len, parameters), initial=ctypes.addressof(frame))
        pointers = (ctypes.c_void_p * (len(parameters) + 1))(*addresses)
        with call:
            self._engine.run(self._address, pointers, call)
            returned = frame.raw[len(given) :]
            results = [codec.decode(returned[span], call) for codec, span in self._results]
        return tuple(results) if len(results) > 1 else next(iter(results), None)

    def __repr__(self) -> str:
        arguments, results = (", ".join(map(str, types)) for types in (self.argument_types, self.result_types))
        return f"<compiled {self.name}({arguments}) -> ({results})>"


class CompiledModule:
    """The functions that a module defines: `compiled["name"]`, or `compiled.name`."""

    def __init__(self, engine: GuardedEngine, definitions: Mapping[str, _Definition]) -> None:
        self._engine, self._definitions = engine, definitions
        self._functions: dict[str, CompiledFunction] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._definitions)

    def __getitem__(self, name: str) -> CompiledFunction:
        if name not in self._functions:
            if name not in self._definitions:
                raise KeyError(f"the module defines no function '{name}'")
            self._functions[name] = CompiledFunction(self._engine, name, self._definitions[name])
        return self._functions[name]

    def __getattr__(self, name: str) -> CompiledFunction:
        if name not in vars(self).get("_definitions", ()):
            raise AttributeError(f"the module defines no function '{name}'")
        return self[name]


def _avoid_library_names(op: Operation, root: Operation) -> str:
    """Renames a symbol that has a name of the C library's or of our own, and returns the name that it ends with.

    Otherwise a `math.exp` inside a function named `exp` would call that function, and a loop that LLVM turns into a
    `memset` would jump into a global of that name.
    """
    name = symbol = SymbolTable.get_symbol_name(op).value
    while support.defines(symbol) or (symbol != name and symbol in SymbolTable(root)):
        symbol += "."
    if symbol != name:
        SymbolTable.replace_all_symbol_uses(name, symbol, root)
        SymbolTable.set_symbol_name(op, symbol)
    return symbol


def _prepare_symbols(root: Operation) -> dict[str, _Definition]:
    """Gives each function the default calling convention, and each definition a name that is its own."""
    definitions = {}
    for op in list(root.regions[0].entry):
        if op.OPERATION_NAME == "memref.global" and "initial_value" in op.attributes:
            _avoid_library_names(op, root)
        function = FunctionOpInterface.of(op)
        if function is None or function.is_declaration:
            continue
        name = symbol = SymbolTable.get_symbol_name(op).value
        if op.OPERATION_NAME == "func.func":
            if "llvm.bareptr" in op.attributes:
                del op.attributes["llvm.bareptr"]
            symbol = _avoid_library_names(op, root)
        definitions[name] = _Definition(symbol, list(function.argument_types), list(function.result_types))
    return definitions


def compile_module(module: Module | Operation | str, *, opt_level: int = 3, shared_libs: Paths = ()) -> CompiledModule:
    """Lowers a copy of a module, or its text, and compiles and links it."""
    if isinstance(module, str):
        root = Module.parse(module, Context.current or Context()).operation
    elif not isinstance(module, Module | Operation):
        raise TypeError(f"expected a module or its text, not {type(module).__name__}")
    elif module.operation.OPERATION_NAME == "builtin.module":
        module.operation.verify()
        root = module.operation.clone(False)
    else:
        raise TypeError(f"expected a module, not '{module.operation.OPERATION_NAME}'")
    definitions = _prepare_symbols(root)
    escapes = Escapes(root)
    lower_to_llvm(root)
    engine = GuardedEngine(root, escapes, opt_level, shared_libs)
    for definition in definitions.values():
        engine.raw_lookup(definition.symbol)  # an unresolved symbol is reported now, not at the first call
    engine.initialize()
    return CompiledModule(engine, definitions)
