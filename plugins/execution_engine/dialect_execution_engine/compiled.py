"""Compiled functions that take and return NumPy arrays and Python numbers."""

import functools
import os
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from dialect_execution_engine import support
from dialect_execution_engine.engine import Paths
from dialect_execution_engine.escapes import Escapes
from dialect_execution_engine.extensions import CALLBACK
from dialect_execution_engine.frames import Codec, Frame
from dialect_execution_engine.guarded import GuardedEngine
from dialect_execution_engine.limits import check_signatures
from dialect_execution_engine.lowering import MAX_THREADS, LowerSignatures, has_standard_signatures, lower_to_llvm
from dialect_execution_engine.scalars import scalar_codec
from dialect_execution_engine.writes import written_buffers
from dialecta.dialects.ext import FunctionOpInterface
from dialecta.ir import BaseMemRefType, Context, DictAttr, Module, Operation, ShapedType, SymbolTable, TensorType, Type
from dialecta.passmanager import PassManager

_ARRAYS = "dialect_execution_engine.arrays"  # imported at first need, since NumPy is slow to import
_GLOBALS = ("llvm.mlir.global", "memref.global")
_CALLBACKS = "dialect_execution_engine.callbacks"


class _Definition(NamedTuple):
    symbol: str
    argument_types: list[Type]
    result_types: list[Type]
    written: list[int]
    """The positions of the memrefs that it may write to."""
    prints: bool
    """Whether it may write to C's streams."""


def _codec(name: str, type: Type, is_written: bool = False) -> Codec:
    is_array = isinstance(type, ShapedType)
    codec: Codec | None = import_module(_ARRAYS).array_codec(type, is_written) if is_array else scalar_codec(type)
    if codec is None:
        raise TypeError(f"'{name}' cannot be called from Python, which has no value of type '{type}'")
    return codec


class CompiledFunction:
    """Checks all its arguments before any native code runs. Returns None, a result, or a tuple of several."""

    def __init__(self, engine: GuardedEngine, name: str, definition: _Definition) -> None:
        self.name, self.argument_types, self.result_types = name, definition.argument_types, definition.result_types
        self._parameters = [_codec(name, type, at in definition.written) for at, type in enumerate(self.argument_types)]
        self._results = [_codec(name, type) for type in self.result_types]
        if not (address := engine.raw_lookup(definition.symbol)):
            raise TypeError(f"'{name}' cannot be called from Python: it is variadic, or '_mlir_{name}' is taken")
        self._engine, self._symbol, self._address = engine, definition.symbol, address
        self._enter = support.ordered_output()(engine.enter) if definition.prints else engine.enter
        self._idle: list[Frame] = []  # one for each thread that has called at the same time
        self._separate: Callable[[Sequence[Any]], Any] | None = None
        tensors = [at for at, type in enumerate(self.argument_types) if isinstance(type, TensorType)]
        if tensors and definition.written:
            copy_overlapping = import_module(_ARRAYS).copy_overlapping
            self._separate = functools.partial(copy_overlapping, tensors=tensors, written=definition.written)

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) != len(self._parameters):
            raise TypeError(f"'{self.name}' takes {len(self._parameters)} arguments, but {len(arguments)} were given")
        if self._separate is not None:
            arguments = self._separate(arguments)
        try:
            frame = self._idle.pop()
        except IndexError:
            frame = Frame(self._parameters, self._results, self._engine.new_call(self._symbol))
        call, decoders, position = frame.call, frame.decoders, 0
        try:
            with call:
                try:
                    for encode in frame.encoders:
                        encode(arguments[position])
                        position += 1
                except (TypeError, ValueError, OverflowError) as error:
                    raise self._at_argument(error, position) from None
                if failure := self._enter(self._address, frame.packed, call.ledger_address):
                    raise self._engine.exception(failure)
                if len(decoders) == 1:
                    return decoders[0]()
                return tuple([decode() for decode in decoders]) if decoders else None
        finally:
            self._idle.append(frame)

    def _at_argument(self, error: Exception, position: int) -> Exception:
        kind = next(kind for kind in (OverflowError, TypeError, ValueError) if isinstance(error, kind))
        return kind(f"argument {position} of '{self.name}', of type '{self.argument_types[position]}': {error}")

    def __repr__(self) -> str:
        arguments, results = (", ".join(map(str, types)) for types in (self.argument_types, self.result_types))
        return f"<compiled {self.name}({arguments}) -> ({results})>"


class CompiledModule:
    """The functions that a module defines: `compiled["name"]`, or `compiled.name`."""

    def __init__(
        self,
        engine: GuardedEngine,
        definitions: Mapping[str, _Definition | None],
        compile_helper: Callable[[str], CompiledFunction] | None = None,
    ) -> None:
        self._engine, self._definitions, self._compile_helper = engine, definitions, compile_helper
        self._functions: dict[str, CompiledFunction] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._definitions)

    def __getitem__(self, name: str) -> CompiledFunction:
        if name not in self._functions:
            if name not in self._definitions:
                raise KeyError(f"the module defines no function '{name}'")
            if (definition := self._definitions[name]) is None:
                assert self._compile_helper is not None
                self._functions[name] = self._compile_helper(name)
            else:
                self._functions[name] = CompiledFunction(self._engine, name, definition)
        return self._functions[name]

    def __getattr__(self, name: str) -> CompiledFunction:
        if name not in vars(self).get("_definitions", ()):
            raise AttributeError(f"the module defines no function '{name}'")
        return vars(self).setdefault(name, self[name])  # type: ignore[no-any-return]

    def get_llvm_ir(self, *, optimized: bool = True) -> str:
        """The module as LLVM IR, after LLVM's passes or before them."""
        return self._engine.get_llvm_ir(optimized=optimized)

    def get_assembly(self) -> str:
        """The module in this machine's assembly language."""
        return self._engine.get_assembly()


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


def _is_internal(function: FunctionOpInterface, referenced: Container[str]) -> bool:
    """A private function on tensors that the module calls may be inlined, or write to its arguments in place."""
    op, types = function.this_op, [*function.argument_types, *function.result_types]
    is_helper = SymbolTable.get_symbol_name(op).value in referenced and SymbolTable.visibility_of(op) != "public"
    return is_helper and any(isinstance(type, TensorType) for type in types)


def _helpers(root: Operation) -> set[str]:
    """The functions that are compiled for Python only when it asks, and apart. Two copies could not share a global."""
    ops = list(root.regions[0].entry)
    functions = [function for op in ops if (function := FunctionOpInterface.of(op)) is not None]
    if any(op.OPERATION_NAME in _GLOBALS and "constant" not in op.attributes for op in ops):
        return set()
    referenced = {reference.path[0] for op in ops for _, reference in SymbolTable.uses(op)}
    helpers = [function for function in functions if not function.is_declaration and _is_internal(function, referenced)]
    return {SymbolTable.get_symbol_name(function.this_op).value for function in helpers}


def _compile_helper(source: Operation, options: Mapping[str, Any], name: str) -> CompiledFunction:
    """Compiles a copy of the module in which this function is public, without the functions that it does not need."""
    root = source.clone(False)
    with root.context.running_definitions("cannot compile the module"):
        symbols = SymbolTable(root)
        functions = {op for op in root.regions[0].entry if FunctionOpInterface.of(op) is not None}
        pending = [symbols[name], *[op for op in root.regions[0].entry if op not in functions]]
        SymbolTable.set_visibility(pending[0], "public")
        functions.remove(pending[0])
        while pending:
            used = {symbols[each.path[0]] for _, each in SymbolTable.uses(pending.pop()) if each.path[0] in symbols}
            pending += used & functions
            functions -= used
        for op in functions:
            op.erase()
    return compile_module(root, **options)[name]


def _prepare_symbols(root: Operation, helpers: Container[str], has_libraries: bool) -> dict[str, _Definition | None]:
    """Makes each function that Python can call public, with the default calling convention and a name of its own."""
    ops = list(root.regions[0].entry)
    functions = [function for op in ops if (function := FunctionOpInterface.of(op)) is not None]
    referenced = {reference.path[0] for op in ops for _, reference in SymbolTable.uses(op)}
    prints = has_libraries or not support.OUTPUT_FUNCTIONS.isdisjoint(referenced)
    takes_buffers = any(isinstance(type, BaseMemRefType) for function in functions for type in function.argument_types)
    written = written_buffers(root) if takes_buffers else set()
    for op in ops:
        if op.OPERATION_NAME == "memref.global" and "initial_value" in op.attributes:
            _avoid_library_names(op, root)
    definitions: dict[str, _Definition | None] = {}
    for function in [function for function in functions if not function.is_declaration]:
        op = function.this_op
        name = symbol = SymbolTable.get_symbol_name(op).value
        is_internal = name in helpers
        if op.OPERATION_NAME == "func.func":
            for attribute in ["llvm.bareptr"] if is_internal else ["llvm.bareptr", "sym_visibility"]:
                if attribute in op.attributes:
                    del op.attributes[attribute]
            symbol = _avoid_library_names(op, root)
        definitions[name] = None
        if not is_internal:
            positions = [at for at, argument in enumerate(op.regions[0].entry.arguments) if argument in written]
            types = list(function.argument_types), list(function.result_types)
            definitions[name] = _Definition(symbol, *types, positions, prints)
    return definitions


def _mark_callbacks(root: Operation, functions: Mapping[str, Callable[..., Any]]) -> None:
    """Notes the types of the declarations that are bound, before a lowering takes the signs from their integers."""
    symbols = SymbolTable(root)
    for name, function in functions.items():
        if not (isinstance(name, str) and re.fullmatch(r"[\w.$:/@-]+", name) and callable(function)):
            raise TypeError(f"custom_calls maps names of letters, digits and `_.$:/@-` to functions, unlike {name!r}")
        if name in symbols and (op := symbols[name]).OPERATION_NAME == "func.func" and op.regions[0].is_empty:
            entry = {"name": SymbolTable.get_symbol_name(op), "type": op.attributes["function_type"]}
            op.attributes[CALLBACK] = DictAttr.get(entry)
            _avoid_library_names(op, root)


def compile_module(
    module: Module | Operation | str | bytes | bytearray | os.PathLike[str],
    *,
    opt_level: int = 3,
    shared_libs: Paths = (),
    checked: bool = False,
    threads: int | None = None,
    custom_calls: Mapping[str, Callable[..., Any]] | None = None,
) -> CompiledModule:
    """Lowers a copy of a module, and compiles and links it. It also takes text, bytecode, or the `Path` of either.

    If `checked`, an access out of bounds or a division by zero raises `AssertionError`. Parallel loops use that many
    `threads`; by default, one for each core that the calling thread may use. `custom_calls` binds the functions that
    the module only declares, and the targets of StableHLO's custom calls, to Python functions on NumPy arrays.
    """
    if threads is not None and not (isinstance(threads, int) and 1 <= threads <= MAX_THREADS):
        raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {threads!r}")
    if isinstance(module, str | bytes | bytearray):
        root = Module.parse(module, Context.current or Context()).operation
    elif isinstance(module, os.PathLike):
        root = Module.parseFile(module, Context.current or Context()).operation
    elif not isinstance(module, Module | Operation):
        raise TypeError(f"expected a module, its text, its bytecode or a path, not {type(module).__name__}")
    elif module.operation.OPERATION_NAME == "builtin.module":
        module.operation.verify()
        root = module.operation.clone(False)
    else:
        raise TypeError(f"expected a module, not '{module.operation.OPERATION_NAME}'")
    lowering: dict[str, Any] = {
        "checked": checked,
        "threads": threads or 0,
        "optimize": opt_level > 0,
        "custom_calls": list(custom_calls or ()),
    }
    if not has_standard_signatures(root):
        manager = PassManager("builtin.module", root.context)
        manager.add(LowerSignatures(**lowering))
        manager.run(root)
    with root.context.running_definitions("cannot compile the module"):
        check_signatures(root)
        helpers, compile_helper = _helpers(root), None
        if helpers:
            options: dict[str, Any] = {
                "opt_level": opt_level,
                "shared_libs": shared_libs,
                "checked": checked,
                "threads": threads,
            }
            options["custom_calls"] = dict(custom_calls or {})
            compile_helper = functools.partial(_compile_helper, root.clone(False), options)
        definitions = _prepare_symbols(root, helpers, bool(shared_libs))
        _mark_callbacks(root, custom_calls or {})
    escapes, symbols = Escapes(root), [definition.symbol for definition in definitions.values() if definition]
    lower_to_llvm(root, **lowering)
    engine = GuardedEngine(root, symbols, escapes, opt_level, shared_libs, threads or 0)
    if custom_calls:
        for name, native in import_module(_CALLBACKS).native_callbacks(root, custom_calls, engine.raised).items():
            engine.raw_register_runtime(name, native)
    for symbol in symbols:
        engine.raw_lookup(symbol)  # an unresolved symbol is reported now, not at the first call
    engine.initialize()
    return CompiledModule(engine, definitions, compile_helper)
