"""The engine behind `compile_module`, whose calls raise where the code would abort, and leave no memory behind."""

import ctypes
import functools
from collections.abc import Callable, Collection, Container, Sequence
from typing import Any

import dialect_llvm as llvm
from dialect_execution_engine import calls
from dialect_execution_engine.assertions import intercept_failures
from dialect_execution_engine.dispatch import dispatch_parallel_calls
from dialect_execution_engine.engine import ExecutionEngine, PackedFunction, Paths
from dialect_execution_engine.escapes import Escapes
from dialect_execution_engine.ownership import Call, KeepingCall, Span, Store
from dialect_execution_engine.results import return_through_memory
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


def _hide_functions(module: Operation, exported: Container[str]) -> None:
    """LLVM drops an internal function once it has inlined it, and is free to change its signature."""
    with module.context.running_definitions("cannot compile the module"):
        for op in module.regions[0].entry:
            if isinstance(op, llvm.LLVMFuncOp) and not op.is_declaration and op.sym_name.value not in exported:
                if SymbolTable.visibility_of(op) != "public":
                    op.attributes["linkage"] = llvm.LinkageAttr.get(llvm.Linkage.Internal, context=module.context)


class GuardedEngine(ExecutionEngine):
    """Links the code with the allocators that keep a ledger, and with the pool of threads. It changes the module."""

    def __init__(
        self,
        module: Operation,
        exported: Collection[str],
        escapes: Escapes,
        opt_level: int,
        shared_libs: Paths,
        threads: int,
    ) -> None:
        self._messages, self._escapes = intercept_failures(module), escapes
        self.raised: dict[int, BaseException] = {}
        """What Python functions have raised, by the failure that they returned for it."""
        self._exported = {*exported, *[_SPAN_OF + name for name in escapes.roots]}
        return_through_memory(module)
        _add_span_functions(module, escapes.roots)
        if threads != 1 and calls.HAS_POOL:
            dispatch_parallel_calls(module, threads)
        _hide_functions(module, self._exported)
        super().__init__(module, opt_level, shared_libs)
        self.enter: Callable[[int, int | None, int], int] = _enter_unguarded
        """Takes the addresses of a packed function, of its pointers and of a ledger. Returns a failure or 0."""
        if not self._imports_are_weak.keys().isdisjoint([calls.LEAVE, calls.PARALLEL, *calls.ALLOCATORS]):
            runtime = calls.runtime()
            self.enter = runtime.enter
            for name, address in runtime.imports.items():
                self.raw_register_runtime(name, address)
            if calls.PARALLEL in self._imports_are_weak:
                self.raw_register_runtime(calls.PARALLEL, runtime.pool())
        # Destructors run outside any call, so the ledger misses what they free.
        self._store = Store(
            [self._span_of(name) for name in escapes.roots], escapes.depth, not self._structors["dtors"]
        )
        self._callbacks.append(self._store)  # which lasts until the destructors have run

    def _is_exported(self, name: str) -> bool:
        return name in self._exported or any(name in names for names in self._structors.values())

    def _span_of(self, name: str) -> Span:
        ends = (ctypes.c_size_t * 2)()
        super().call_packed(self.raw_lookup(_SPAN_OF + name), (ctypes.c_void_p * 1)(ctypes.addressof(ends)))
        return ends[0], ends[1]

    def new_call(self, symbol: str) -> Call:
        """The state for calls of a function, one at a time."""
        imports_buffers = symbol in self._escapes.importers
        return KeepingCall(imports_buffers, self._store) if symbol in self._escapes.keepers else Call(imports_buffers)

    def exception(self, failure: int) -> BaseException:
        """For what `enter` returns when the code gives up."""
        if failure in self.raised:
            return self.raised.pop(failure)
        if failure == calls.OUT_OF_MEMORY:
            return MemoryError("the compiled code could not allocate a buffer")
        return AssertionError(self._messages[failure - 1])

    def call_packed(self, address: int, pointers: Any = None) -> None:
        call = KeepingCall(True, self._store)
        with call:
            if failure := self.enter(address, pointers, call.ledger_address):
                raise self.exception(failure)


_packed_function = functools.lru_cache(maxsize=1024)(PackedFunction)


def _enter_unguarded(address: int, pointers: int | None, ledger: int) -> int:
    """For code that neither fails nor allocates, which is spared the time to compile the runtime."""
    _packed_function(address)(pointers)
    return 0
