"""Upstream's `ExecutionEngine`."""

import ctypes
import os
import re
import threading
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]

from dialect_execution_engine import codegen, limits, runner, support
from dialect_execution_engine.halves import CONVERSIONS
from dialect_execution_engine.wrappers import PACKED_PREFIX, wrap_functions
from dialect_llvm.module_ops import Structors
from dialect_llvm.translation import translate_to_llvm_ir
from dialecta.ir import FlatSymbolRefAttr, IntegerAttr, MLIRError, Module, Operation

PackedFunction = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
Paths = Sequence[str | os.PathLike[str]]

_STRUCTOR_LIST = re.compile(r"^@llvm\.global_[cd]tors = .*$", re.MULTILINE)


def _load_library(path: str | os.PathLike[str]) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(os.fspath(path))
    except OSError as error:
        raise RuntimeError(f"cannot load the shared library '{path}': {error}") from None


def _by_priority(ops: Sequence[Operation], kind: str) -> list[str]:
    """The names of the constructors or of the destructors."""
    entries = [
        (IntegerAttr(priority).value, FlatSymbolRefAttr(function).value)
        for op in ops
        if isinstance(op, Structors) and op.kind == kind
        for function, priority, _ in zip(*op.columns, strict=True)
    ]
    return [name for _, name in sorted(entries, key=lambda entry: entry[0])]


def _unload(destructors: Sequence[int], callbacks: object, code: Any, linker: Any) -> None:
    """In this order, which the collector would not keep. The destructors may call the `callbacks`."""
    for address in destructors:
        PackedFunction(address)(None)
    code.close()
    linker.close()


class _CreationError(MLIRError, RuntimeError):
    """Programs for upstream catch the second."""


class ExecutionEngine:
    """Compiles a module of the llvm dialect. It is linked at the first look-up, after callbacks are registered."""

    def __init__(
        self,
        module: Module | Operation,
        opt_level: int = 2,
        shared_libs: Paths = (),
        enable_object_dump: bool = True,
        enable_pic: bool = False,
    ) -> None:
        """The object code is always kept and is always position-independent, whatever the last two say."""
        if not isinstance(module, Module | Operation):
            raise TypeError(f"expected a module, not {type(module).__name__}")
        if opt_level not in range(4):
            raise ValueError(f"opt_level must be 0, 1, 2 or 3, not {opt_level!r}")
        if isinstance(shared_libs, str):
            raise TypeError("shared_libs takes a list of paths")
        self._opt_level, self._process = opt_level, support.process()
        self._libraries = [_load_library(path) for path in shared_libs]
        self._registered: dict[str, int] = {}
        self._callbacks: list[object] = []
        self._lock, self._is_initialized = threading.RLock(), False
        self._destructors: list[int] = []
        self._linked: Any = None

        root = module.operation
        try:
            text = translate_to_llvm_ir(root, check=False)
        except MLIRError as error:
            raise _CreationError(error.message, error.error_diagnostics) from None
        with root.context.running_definitions("cannot compile the module"):
            suspect, ops = limits.check_module(root), list(root.regions[0].entry)
            self._structors = {kind: _by_priority(ops, kind) for kind in ("ctors", "dtors")}
            self._functions, wrappers = wrap_functions(ops, self._is_exported)
        self._text = "\n".join([text, *wrappers])
        # Constructors wait for `initialize`, so neither the optimiser nor the linker may know of them.
        text = _STRUCTOR_LIST.sub("", self._text)
        with ExitStack() as stack:
            try:
                parsed = stack.enter_context(codegen.parsed(text))
            except RuntimeError:
                translate_to_llvm_ir(root)  # which finds the op that LLVM refuses
                raise
            if suspect is not None:
                with root.context.running_definitions("cannot compile the module"):
                    limits.try_elsewhere(suspect, text, opt_level)
            self._compile(parsed)

    def _is_exported(self, name: str) -> bool:
        return True

    def _compile(self, module: Any) -> None:
        self._object = codegen.compile_to_object(module, self._opt_level)
        symbols = [*module.functions, *module.global_variables]
        self._defined = {symbol.name for symbol in symbols if not symbol.is_declaration}
        self._imports_are_weak = {
            symbol.name: symbol.linkage == llvm.Linkage.external_weak
            for symbol in symbols
            if symbol.is_declaration and not symbol.name.startswith("llvm.")
        }

    def _resolve(self, name: str) -> int | None:
        if name in self._registered:
            return self._registered[name]
        if name == "abort":
            return ctypes.cast(support.abort_after_flushing, ctypes.c_void_p).value
        if name in CONVERSIONS:  # ours, so that a result does not depend on the age of the C runtime
            return None
        # A look-up in a library also finds the C library's allocator, even if the process has replaced that.
        libraries = [] if name in support.ALLOCATION_FUNCTIONS else self._libraries
        address = support.address_in([*libraries, self._process], name) or runner.address_of(name)
        return self._resolve(runner.ALIASES[name]) if address is None and name in runner.ALIASES else address

    def _link(self) -> Any:
        builder = llvm.JITLibraryBuilder().add_object_img(self._object).add_current_process()
        # The code generator adds calls that the IR does not show, so these names are looked for in its output.
        fallbacks = [name for name in support.FALLBACKS if name.encode() in self._object and name not in self._defined]
        missing = []
        for name in {*self._imports_are_weak, *fallbacks}:
            if (address := self._resolve(name)) is not None:
                builder.import_symbol(name, address)
            elif name in support.FALLBACKS:
                builder.add_object_img(support.fallback_object(name))
            elif not self._imports_are_weak[name]:
                missing.append(f"'{name}'")
        if missing:
            raise RuntimeError(
                f"the module uses {', '.join(sorted(missing))}, which neither it, "
                "the shared libraries nor a registered function defines"
            )
        for name in self._functions:
            builder.export_symbol(PACKED_PREFIX + name)
        linker = codegen.new_linker()
        try:
            linked = builder.link(linker, "module")
        except RuntimeError as error:
            raise RuntimeError(f"cannot link the compiled code: {error}") from None
        weakref.finalize(self, _unload, self._destructors, self._callbacks, linked, linker).atexit = False
        return linked

    def raw_lookup(self, func_name: str) -> int:
        """The address of `void f(void **)`, which takes pointers to the arguments and the result; else 0."""
        if func_name not in self._functions:
            return 0
        with self._lock:
            if self._linked is None:
                self._linked = self._link()
            return int(self._linked[PACKED_PREFIX + func_name])

    def lookup(self, name: str) -> Any:
        """A function with `llvm.emit_c_interface`, as a ctypes function of one array of pointers."""
        address = self.raw_lookup(runner.C_INTERFACE + name)
        if not address:
            hint = ": it needs the attribute llvm.emit_c_interface" * (name in self._functions)
            raise RuntimeError(f"Unknown function {name}{hint}")
        function = PackedFunction(address)
        vars(function)["engine"] = self  # which owns the code
        return function

    def invoke(self, name: str, *ctypes_args: Any) -> None:
        """Takes a pointer to each argument, and one to a scalar result. Nothing checks their types."""
        pointers = [ctypes.cast(argument, ctypes.c_void_p) for argument in ctypes_args]
        function = self.lookup(name)
        prints = self._libraries or not support.OUTPUT_FUNCTIONS.isdisjoint(self._imports_are_weak)
        with support.ordered_output() if prints else nullcontext():
            function((ctypes.c_void_p * len(pointers))(*pointers))

    def raw_register_runtime(self, name: str, callback: Any) -> None:
        """Defines a symbol as a ctypes function or an address."""
        with self._lock:
            if self._linked is not None and name in self._imports_are_weak:
                raise RuntimeError(f"'{name}' is linked already: register it before the first look-up")
            self._registered[name] = ctypes.cast(callback, ctypes.c_void_p).value or 0
            self._callbacks.append(callback)

    def register_runtime(self, name: str, ctypes_callback: Any) -> None:
        """Defines a function that the module declares with `llvm.emit_c_interface`."""
        self.raw_register_runtime(runner.C_INTERFACE + name, ctypes_callback)

    def call_packed(self, address: int, pointers: Any = None) -> None:
        """Calls what `raw_lookup` returned, with an array of pointers."""
        PackedFunction(address)(pointers)

    def _addresses_of(self, kind: str) -> list[int]:
        return [address for name in self._structors[kind] if (address := self.raw_lookup(name))]

    def initialize(self) -> None:
        """Runs the module's global constructors, once. Its destructors run when the engine is collected."""
        with self._lock:
            if not self._is_initialized:
                constructors, destructors = map(self._addresses_of, ("ctors", "dtors"))
                self._is_initialized = True
                for address in constructors:
                    self.call_packed(address)
                self._destructors += reversed(destructors)

    def dump_to_object_file(self, file_name: str | os.PathLike[str]) -> None:
        """Writes the compiled module as an object file for the host's linker."""
        has_all = not any(self._structors.values())
        code = self._object if has_all else codegen.compile_text(self._text, self._opt_level)
        Path(file_name).write_bytes(code)

    def get_llvm_ir(self, *, optimized: bool = True) -> str:
        """The module as LLVM IR, after LLVM's passes or before them."""
        if not optimized:
            return self._text
        with codegen.parsed(self._text) as module:
            codegen.optimize(module, self._opt_level)
            return str(module)

    def get_assembly(self) -> str:
        """The module in this machine's assembly language."""
        with codegen.parsed(self._text) as module:
            return str(codegen.optimize(module, self._opt_level).emit_assembly(module))
