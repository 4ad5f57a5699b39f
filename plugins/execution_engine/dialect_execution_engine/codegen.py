"""From LLVM IR to object code for this machine."""

import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]

READY = "ready"
"""What this file prints when it is run as a script, before it compiles its input."""


@functools.cache
def _host() -> tuple[Any, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    features = llvm.get_host_cpu_features()
    # With these, LLVM rounds to bf16 by an instruction that takes subnormal numbers for 0. The last mention counts.
    unwanted = [f"-{name}" for name in ("avx512bf16", "avxneconvert") if name in features]
    return target, llvm.get_host_cpu_name(), ",".join([features.flatten(), *unwanted])


def _machine(opt_level: int) -> Any:
    target, cpu, features = _host()
    # The instruction selector of level 0 ends the process on some valid IR, such as a checked addition of vectors.
    return target.create_target_machine(cpu, features, max(opt_level, 1), reloc="pic", codemodel="small")


def new_linker() -> Any:
    _host()
    return llvm.create_lljit_compiler(use_jit_link=True, suppress_errors=True)


@contextmanager
def parsed(text: str) -> Iterator[Any]:
    """Each module has a context of its own, so that its named structs keep their names.

    They are freed here, since the collector could free the context first, and then the module crashes.
    """
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.verify()
        yield module


def compile_text(text: str, opt_level: int) -> bytes:
    with parsed(text) as module:
        return compile_to_object(module, opt_level)


def compile_to_object(module: Any, opt_level: int) -> bytes:
    return bytes(optimize(module, opt_level).emit_object(module))


def optimize(module: Any, opt_level: int) -> Any:
    """Optimises the module in place, and drops the declarations that it does not use. Returns the target machine."""
    machine = _machine(opt_level)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(speed_level=opt_level)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = tuning.loop_interleaving = True
    builder = llvm.create_pass_builder(machine, tuning)
    manager = builder.getModulePassManager()
    manager.add_strip_dead_prototype_pass()
    manager.run(module, builder)
    # llvmlite never frees a pass manager, because another base class hides this method. It is private,
    # so pyproject.toml bounds the version.
    llvm.NewPassManager._dispose(manager)
    manager.detach()
    return machine


if __name__ == "__main__":
    print(READY, flush=True)
    compile_text(sys.stdin.read(), int(sys.argv[1]))
