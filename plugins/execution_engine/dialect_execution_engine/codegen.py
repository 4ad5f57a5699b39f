"""From LLVM IR to object code for this machine."""

import functools
import re
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]

PACKED_PREFIX = "_mlir_"


@functools.cache
def _host() -> tuple[Any, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine(opt_level: int) -> Any:
    target, cpu, features = _host()
    # The instruction selector of level 0 ends the process on some valid IR, such as a checked addition of vectors.
    return target.create_target_machine(cpu, features, max(opt_level, 1), reloc="pic", codemodel="small")


def new_linker() -> Any:
    _host()
    return llvm.create_lljit_compiler(use_jit_link=True, suppress_errors=True)


def parse(text: str) -> Any:
    """Each module has a context of its own, so that its named structs keep their names."""
    module = llvm.parse_assembly(text, llvm.create_context())
    module.verify()
    return module


def _quoted(name: str) -> str:
    return '"' + "".join([f"\\{byte:02X}" for byte in name.encode()]) + '"'


def _spelling(type: Any) -> str:
    return f"%{_quoted(type.name)}" if type.is_struct and not type.is_literal_struct else str(type)


def packed_wrapper(function: Any) -> str:
    """`void _mlir_f(void **)`, which gets a pointer to each argument of `f`, and then one to its result."""
    signature = function.global_value_type
    result, *parameters = map(_spelling, (signature.get_function_return(), *signature.get_function_parameters()))
    lines = [f"define void @{_quoted(PACKED_PREFIX + function.name)}(ptr %packed) {{"]
    for index in range(len(parameters) + (result != "void")):
        lines += [
            f"%slot{index} = getelementptr ptr, ptr %packed, i64 {index}",
            f"%at{index} = load ptr, ptr %slot{index}",
        ]
    lines += [f"%value{index} = load {type}, ptr %at{index}, align 1" for index, type in enumerate(parameters)]
    arguments = ", ".join([f"{type} %value{index}" for index, type in enumerate(parameters)])
    call = f"call {_calling_convention(function)} {result} @{_quoted(function.name)}({arguments}) noinline"
    stored = [f"%result = {call}", f"store {result} %result, ptr %at{len(parameters)}, align 1"]
    return "\n".join([*lines, *([call] if result == "void" else stored), "ret void", "}"])


def _calling_convention(function: Any) -> str:
    """llvmlite shows it only in the function's text."""
    heading = next(line for line in str(function).split("\n", 4) if line.startswith("define "))
    found = re.search(r" (\w+cc|cc ?\d+) ", heading.partition("@")[0].partition("%")[0])
    return found[1] if found else ""


def compile_to_object(module: Any, opt_level: int) -> bytes:
    """Optimises the module in place, and drops the declarations that it does not use."""
    machine = _machine(opt_level)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(speed_level=opt_level)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = tuning.loop_interleaving = True
    builder = llvm.create_pass_builder(machine, tuning)
    manager = builder.getModulePassManager()
    manager.add_strip_dead_prototype_pass()
    manager.run(module, builder)
    return bytes(machine.emit_object(module))
