"""The dialects of an installed LLVM: where their files are, and the `custom.py` that we have written for some."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from dialect_tablegen.project import Project, skeleton
from dialect_tablegen.records import ImportFailure, find_tblgen
from dialect_tablegen.trial import load
from dialecta.dialects import ext

DIALECTS = {
    "acc": "OpenACC/OpenACCOps.td",
    "amdgpu": "AMDGPU/IR/AMDGPU.td",
    "amx": "AMX/AMX.td",
    "arm_neon": "ArmNeon/ArmNeon.td",
    "arm_sme": "ArmSME/IR/ArmSMEOps.td",
    "arm_sve": "ArmSVE/IR/ArmSVE.td",
    "async": "Async/IR/AsyncOps.td",
    "emitc": "EmitC/IR/EmitC.td",
    "gpu": "GPU/IR/GPUOps.td",
    "ml_program": "MLProgram/IR/MLProgramOps.td",
    "mpi": "MPI/IR/MPIOps.td",
    "nvgpu": "NVGPU/IR/NVGPUOps.td",
    "nvvm": "LLVMIR/NVVMOps.td",
    "omp": "OpenMP/OpenMPOps.td",
    "pdl_interp": "PDLInterp/IR/PDLInterpOps.td",
    "ptr": "Ptr/IR/PtrOps.td",
    "quant": "Quant/IR/QuantOps.td",
    "rocdl": "LLVMIR/ROCDLOps.td",
    "shape": "Shape/IR/ShapeOps.td",
    "shard": "Shard/IR/ShardOps.td",
    "smt": "SMT/IR/SMT.td",
    "sparse_tensor": "SparseTensor/IR/SparseTensorOps.td",
    "spirv": "SPIRV/IR/SPIRVOps.td",
    "tosa": "Tosa/IR/TosaOps.td",
    "wasmssa": "WasmSSA/IR/WasmSSAOps.td",
    "x86vector": "X86Vector/X86Vector.td",
    "xegpu": "XeGPU/IR/XeGPU.td",
    "xevm": "LLVMIR/XeVMOps.td",
}
"""The file of each, under `mlir/Dialect`."""
_COMPLETED = ("async", "emitc", "gpu", "ml_program", "shape", "tosa")


def find_upstream(name: str, includes: Sequence[Path], tblgen: str | None) -> tuple[Path, Path]:
    """The dialect's file, and the folder of includes that has it: a given one, or else that beside `llvm-tblgen`."""
    program = shutil.which(tblgen) if tblgen else find_tblgen()
    beside = [Path(program).resolve().parent.parent / "include"] if program else []
    path = Path("mlir/Dialect", DIALECTS[name])
    for folder in (*includes, *beside):
        if (folder / path).is_file():
            return folder / path, folder
    where = f"is not in '{beside[0]}'" if beside else "is looked for beside llvm-tblgen, which was not found"
    raise ImportFailure(f"'{path.as_posix()}' {where}; install MLIR's development files, or give their folder with -I")


def with_our_custom_code(project: Project, folder: Path) -> Project:
    """Starts a new plugin off with our `custom.py`, if we have one for its dialect and that fits this LLVM."""
    name, path = project.namespace, f"{project.package}/custom.py"
    if name not in _COMPLETED or project.cpp_namespace.removeprefix("::") != f"mlir::{name}":
        return project
    code = skeleton(f"custom_{name}.py")
    if (folder / path).exists():
        if (folder / path).read_bytes().splitlines() != code.encode().splitlines():
            print(f"dialecta import-td: note: remove '{folder / path}' to get ours for {name}", file=sys.stderr)
        return project
    summary = f"{project.summary}. Its custom.py has that syntax in Python"
    completed = project._replace(starters={**project.starters, path: code}, summary=summary)
    try:
        load(completed)
    except ext.DeclarationError as error:
        print(f"dialecta import-td: warning: our custom.py is for LLVM 22, and is left out: {error}", file=sys.stderr)
        return project
    return completed
