"""Whole commands: `dialecta-opt` beside `mlir-opt`, as its input grows, and with more workers."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import programs
import workloads

OURS = str(Path(sysconfig.get_path("scripts"), "dialecta-opt"))
THEIRS = "mlir-opt-22"
OPTIMISE = ("--canonicalize", "--cse")
GENERIC = ("--mlir-print-op-generic",)
XDSL = shutil.which("xdsl-opt", path=sysconfig.get_path("scripts")) or "xdsl-opt"
XDSL_FLAGS: dict[tuple[str, ...], list[str]] = {
    (): [],
    ("--mlir-print-debuginfo",): ["--print-debuginfo"],
    OPTIMISE: ["-p", "canonicalize,cse"],
    ("--lower-affine",): ["-p", "lower-affine"],
    ("--convert-linalg-to-loops",): ["-p", "convert-linalg-to-loops"],
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


def cost(words: Sequence[str | Path], repeats: int, *, quiet: bool = False) -> Cost:
    """The least of several runs, which is the one that other work disturbed least."""
    command = [sys.executable, Path(__file__).with_name("measure.py"), *words]
    errors = subprocess.DEVNULL if quiet else None
    return min([Cost(*map(float, subprocess.check_output(command, stderr=errors).split())) for _ in range(repeats)])


def beside_mlir_opt(folder: Path, ops: int, repeats: int) -> Iterator[tuple[str, Cost, Cost]]:
    file, plain = folder / "input.mlir", programs.mixed(ops)
    for title, text, flags in (
        ("parse, verify, print", plain, ()),
        ("the same in the generic form", _after(plain, *GENERIC), GENERIC),
        ("canonicalize and CSE", plain, OPTIMISE),
        ("the same with cf and scf", programs.mixed(ops, control_flow=True), OPTIMISE),
        ("the same in one function", programs.mixed(ops, 1), OPTIMISE),
        ("start-up (10 ops)", programs.mixed(10), ()),
    ):
        file.write_text(text)
        ours, theirs = (cost([tool, "--mlir-disable-threading", *flags, file], repeats) for tool in (OURS, THEIRS))
        yield title, ours, theirs


def _after(text: str, *flags: str) -> str:
    return subprocess.run([THEIRS, *flags], input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


_TO_BRANCHES = ("--lower-affine", "--convert-scf-to-cf")
_TO_LLVM = ("--convert-to-llvm", "--reconcile-unrealized-casts")


def realistic_inputs(ops: int) -> dict[str, str]:
    return {
        "linalg": workloads.linalg(ops),
        "affine": workloads.affine(ops),
        "vector": workloads.vector(ops),
        "llvm": _after(workloads.affine(ops // 6), *_TO_BRANCHES, *_TO_LLVM),
        "located calls": workloads.located_calls(ops),
    }


def _realistic_jobs(ops: int) -> Iterator[tuple[str, str, str, Sequence[str]]]:
    """An input's name, the work, the input and the flags. Lowering multiplies ops, so it starts from fewer."""
    inputs = realistic_inputs(ops)
    for name, text in inputs.items():
        yield name, "read and print", text, ["--mlir-print-debuginfo"] * (name == "located calls")
    for name, text in inputs.items():
        yield name, "canonicalize and CSE", text, OPTIMISE
    yield "located calls", "inline", inputs["located calls"], ["--inline"]
    yield "linalg", "tile", workloads.linalg_with_tiling_script(ops // 4), ["--transform-interpreter"]
    yield "linalg on buffers", "lower to loops", workloads.linalg(ops, "memref"), ["--convert-linalg-to-loops"]
    yield "affine", "lower to scf", inputs["affine"], ["--lower-affine"]
    yield "cf and memref", "lower to llvm", _after(workloads.affine(ops // 3), *_TO_BRANCHES), _TO_LLVM


def _xdsl_seconds(flags: Sequence[str], file: Path) -> float | None:
    """None if xDSL lacks one of the input's ops or one of the passes, or fails in it."""
    if tuple(flags) not in XDSL_FLAGS:
        return None
    try:
        return cost([XDSL, *XDSL_FLAGS[tuple(flags)], file], 1, quiet=True).cpu_seconds
    except subprocess.CalledProcessError:
        return None


def realistic(folder: Path, ops: int, repeats: int) -> Iterator[tuple[str, str, float, float, float | None]]:
    """The least CPU time of each tool. The first two take turns, so that other work disturbs both alike."""
    if shutil.which(XDSL) is None:
        sys.exit("xdsl-opt is missing: install benchmarks/requirements.txt, or put it on the path")
    file = folder / "input.mlir"
    for name, work, text, flags in _realistic_jobs(ops):
        file.write_text(text)
        words = ["--mlir-disable-threading", *flags, str(file)]
        runs = [[cost([tool, *words], 1).cpu_seconds for tool in (OURS, THEIRS)] for _ in range(repeats)]
        ours, theirs = map(min, zip(*runs, strict=True))
        yield name, work, ours, theirs, _xdsl_seconds(flags, file)


def growth(folder: Path, ops: int) -> Iterator[tuple[str, Cost, Cost]]:
    """The costs at `ops` and at ten times as many."""
    file = folder / "input.mlir"
    for title, make in programs.SHAPES.items():
        costs = []
        for size in (ops, 10 * ops):
            file.write_text(make(size))
            costs.append(cost([OURS, "--allow-unregistered-dialect", *OPTIMISE, file], 1))
        yield title, costs[0], costs[1]


def two_workers(folder: Path, ops: int, repeats: int) -> tuple[Cost, Cost]:
    """A heavy pipeline, alone and with two jobs."""
    file = folder / "input.mlir"
    file.write_text(programs.mixed(ops // 2, control_flow=True))
    pipeline = f"builtin.module(func.func({','.join(['sccp,canonicalize,cse,loop-invariant-code-motion'] * 10)}))"
    serial, parallel = (cost([OURS, "-p", pipeline, f"--jobs={jobs}", file], repeats) for jobs in (1, 2))
    return serial, parallel
