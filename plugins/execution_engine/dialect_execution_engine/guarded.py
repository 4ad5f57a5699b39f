"""The engine behind `compile_module`, whose calls raise where the code would abort, and leave no memory behind."""

import ctypes
import functools
from collections.abc import Callable, Sequence
from typing import Any

import dialect_llvm as llvm
from dialect_execution_engine import calls
from dialect_execution_engine.assertions import intercept_failures
from dialect_execution_engine.engine import ExecutionEngine, PackedFunction, Paths
from dialect_execution_engine.escapes import Escapes
from dialect_execution_engine.ownership import Call, KeepingCall, Span, Store
from dialect_to_llvm import emit
from dialecta.ir import InsertionPoint, Operation, SymbolTable

_SPAN_OF = "dialecta.span."


def _add_span_functions(module: Operation, names: Sequence[str]) -> None:
    """For each global, a function that returns where it begins and ends. The linker shows no private symbol."""
    with module.context.running_definitions("cannot compile the module"), module.location:
        for variable in [SymbolTable(module)[name] for name in names]:
            assert isinstance(variable, llvm.GlobalOp)
            name, pointer = variable.sym_name.value, llvm.PointerType.get(variable.addr_space.value)
            pair = llvm.StructType.get_literal([pointer, pointer])
            with InsertionPoint(module.regions[0].entry):
                function = llvm.LLVMFuncOp(_SPAN_OF + name, emit.function_type(pair, []))
            with InsertionPoint(function.regions[0].blocks.append()):
                start = llvm.AddressOfOp(pointer, name).res
                end = llvm.GEPOp.into(start, variable.global_type.value, 1).res
                llvm.ReturnOp(emit.aggregate(pair, [start, end]))


class GuardedEngine(ExecutionEngine):
    """Links the code with the allocators that keep a ledger. It changes the module."""

    def __init__(self, module: Operation, escapes: Escapes, opt_level: int, shared_libs: Paths) -> None:
        self._messages, self._escapes = intercept_failures(module), escapes
        _add_span_functions(module, escapes.roots)
        super().__init__(module, opt_level, shared_libs)
        self._runtime = None
        if not self._imports_are_weak.keys().isdisjoint([calls.LEAVE, *calls.ALLOCATORS]):
            self._runtime = calls.runtime()  # threads that race may each make one, and the cache keeps only one
            for name, address in self._runtime.imports.items():
                self.raw_register_runtime(name, address)
        # Destructors run outside any call, so the ledger misses what they free.
        self._store = Store(
            [self._span_of(name) for name in escapes.roots], escapes.depth, not self._structors["dtors"]
        )
        self._callbacks += [self._store, self._runtime]  # which lasts until the destructors have run

    def _span_of(self, name: str) -> Span:
        ends = (ctypes.c_size_t * 2)()
        super().call_packed(self.raw_lookup(_SPAN_OF + name), (ctypes.c_void_p * 1)(ctypes.addressof(ends)))
        return ends[0], ends[1]

    def call_factory(self, symbol: str) -> Callable[[], Call]:
        """What begins each call of a function."""
        imports_buffers = symbol in self._escapes.importers
        if symbol in self._escapes.keepers:
            return functools.partial(KeepingCall, imports_buffers, self._store)
        return functools.partial(Call, imports_buffers)

    def run(self, address: int, pointers: Any, call: Call) -> None:
        """Calls what `raw_lookup` returned. Raises `AssertionError` or `MemoryError` if the code gives up."""
        if self._runtime is None:
            PackedFunction(address)(pointers)
        elif failure := self._runtime.enter(address, pointers, call.ledger):
            if failure == calls.OUT_OF_MEMORY:
                raise MemoryError("the compiled code could not allocate a buffer")
            raise AssertionError(self._messages[failure - 1])

    def call_packed(self, address: int, pointers: Any = None) -> None:
        call = KeepingCall(True, self._store)
        with call:
            self.run(address, pointers, call)
