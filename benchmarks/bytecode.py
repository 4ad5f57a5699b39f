"""Bytecode beside our own text, and large weights beside jaxlib: `python bytecode.py [OPS [MEGABYTES]]`."""

import gc
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import commands

LAYERS = 10


def cpu_seconds(work: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    gc.collect()
    start = time.process_time()
    work(*arguments, **keywords)
    return time.process_time() - start


def beside_text(text: str) -> list[float]:
    """Reading includes verifying. Each run has a new context, so that none gains by what another has remembered."""
    ir, file = import_module("dialecta.ir"), io.BytesIO()

    def fresh() -> Any:
        return ir.Module.parse(text, ir.Context()).operation

    fresh().write_bytecode(file)
    runs = [
        (
            cpu_seconds(ir.Module.parse, file.getvalue(), ir.Context()),
            cpu_seconds(fresh),
            cpu_seconds(fresh().write_bytecode, io.BytesIO()),
            cpu_seconds(fresh().get_asm),
            cpu_seconds(fresh().get_asm, enable_debug_info=True),
        )
        for _ in range(3)
    ]
    return list(map(min, zip(*runs, strict=True)))


def generate(path: Path, megabytes: float, form: str) -> None:
    ir, numpy, stablehlo = map(import_module, ("dialecta.ir", "numpy", "dialecta.dialects.stablehlo"))
    count = round(megabytes * 1e6 / LAYERS / 4)
    with ir.Context(), ir.Location.unknown():
        module, type = ir.Module.create(), ir.RankedTensorType.get([count], ir.F32Type.get())
        for layer in range(LAYERS):
            weights = numpy.arange(layer, layer + count, dtype=numpy.int32).view(numpy.float32)
            if form == "resources":
                value = ir.DenseResourceElementsAttr.get_from_buffer(weights, f"layer{layer}", type)
            else:
                value = ir.DenseElementsAttr.get(weights)
            stablehlo.ConstantOp(value, ip=ir.InsertionPoint(module.body))
        with path.open("wb") as file:
            module.operation.write_bytecode(file)


def private_bytes() -> int:
    """The memory of this process that no file backs. Only Linux tells."""
    return 1024 * int(Path("/proc/self/status").read_text().partition("RssAnon:")[2].split()[0])


def open_file(package: str, path: Path, small: Path) -> None:
    """Prints the seconds and the new memory. The small file comes first, so that imports are left out."""
    ir = import_module(f"{package}.ir")
    context = ir.Context() if package == "dialecta" else import_module("jax._src.interpreters.mlir").make_ir_context()
    ir.Module.parseFile(str(small), context=context)
    before, start = private_bytes(), time.perf_counter()
    module = ir.Module.parseFile(str(path), context=context)
    print(time.perf_counter() - start, private_bytes() - before)
    assert len(module.body.operations) == LAYERS


def in_new_process(*arguments: object) -> list[float]:
    output = subprocess.check_output([sys.executable, __file__, *map(str, arguments)], text=True)
    return [float(number) for number in output.split()]


def main(ops: int = 40_000, megabytes: int = 1000) -> None:
    if ops:
        print(
            "| Input | Read bytecode | Read text | Write bytecode | Print | Print with locations |\n"
            + "| --- " * 6
            + "|"
        )
        for name, text in commands.realistic_inputs(ops).items():
            print(f"| {name} | {' | '.join([f'{seconds:.2f} s' for seconds in beside_text(text)])} |", flush=True)
        print()
    for form in ("resources", "dense elements") if megabytes else ():
        with tempfile.TemporaryDirectory() as folder:
            large, small = Path(folder, "large.mlirbc"), Path(folder, "small.mlirbc")
            in_new_process("generate", large, megabytes, form)
            in_new_process("generate", small, 0.1, form)
            (seconds, memory), (reference, _) = (
                min(in_new_process("open", package, large, small) for _ in range(2))
                for package in ("dialecta", "jaxlib.mlir")
            )
        print(
            f"- {megabytes} MB of weights as {form}: opened in {seconds / reference:.2f}× jaxlib's time "
            f"({seconds * 1e3:.1f} ms / {reference * 1e3:.1f} ms), with {memory / 1e6:.0f} MB beyond the mapped file"
        )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["generate", path, size, form]:
            generate(Path(path), float(size), form)
        case ["open", package, path, small]:
            open_file(package, Path(path), Path(small))
        case arguments:
            main(*map(int, arguments))
