"""Reads and prints a JAX module with large weights: `python weights.py [MEGABYTES]`. Needs jax."""

import filecmp
import resource
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

LAYERS = 10


def generate(path: Path, megabytes: float) -> None:
    jax, numpy = import_module("jax"), import_module("numpy")
    width, random = round((megabytes * 1e6 / LAYERS / 4) ** 0.5), numpy.random.default_rng(0)
    layers = [random.standard_normal((width, width), numpy.float32) for _ in range(LAYERS)]

    def model(x: object) -> object:
        for weights in layers:
            x = jax.numpy.tanh(x @ weights)
        return x

    path.write_text(jax.jit(model).lower(numpy.zeros((8, width), numpy.float32)).as_text())


def reprint(package: str, source: Path, target: Path) -> None:
    """Prints the seconds from file to file, without the imports, and the process's peak memory in bytes."""
    ir = import_module(f"{package}.ir")
    context = ir.Context() if package == "dialecta" else import_module("jax._src.interpreters.mlir").make_ir_context()
    start = time.perf_counter()
    module = ir.Module.parseFile(str(source), context=context)
    with target.open("wb") as file:
        module.operation.print(file=file, binary=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.perf_counter() - start, peak)


def in_new_process(*arguments: object) -> list[float]:
    """A child inherits its parent's peak memory, so this process does none of the work."""
    output = subprocess.check_output([sys.executable, __file__, *map(str, arguments)], text=True)
    return [float(number) for number in output.split()]


def main(megabytes: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, ours, theirs = (Path(folder, name) for name in ("in.mlir", "ours.mlir", "theirs.mlir"))
        in_new_process("generate", source, megabytes)
        seconds, peak = min(in_new_process("reprint", "dialecta", source, ours) for _ in range(3))
        reference, _ = min(in_new_process("reprint", "jaxlib.mlir", source, theirs) for _ in range(3))
        if not filecmp.cmp(ours, theirs, shallow=False):
            sys.exit("the outputs differ")
        size = source.stat().st_size
    print(
        f"{megabytes:g} MB of weights in {size / 1e6:.0f} MB of text: "
        f"time {seconds / reference:.2f}× jaxlib's ({seconds:.2f} s / {reference:.2f} s), "
        f"peak memory {peak / size:.2f}× the file ({peak / 1e6:.0f} MB)"
    )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["generate", path, megabytes]:
            generate(Path(path), float(megabytes))
        case ["reprint", package, source, target]:
            reprint(package, Path(source), Path(target))
        case arguments:
            main(float(arguments[0]) if arguments else 100)
