"""Prints the speed of examples/matmul.py beside NumPy's, or with `--steps` the gain of each step of its script.

Each figure is that of the fastest call. The two sides take turns, with a pause in which the other's threads go idle.
"""

import argparse
import functools
import runpy
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits  # type: ignore[import-not-found,import-untyped,unused-ignore]

from dialecta.execution_engine import compile_module
from dialecta.passmanager import PassManager

scheduled = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "matmul.py"))["scheduled"]

SIZES, STEP_SIZE = (512, 1000, 1024), 1024
ROUNDS, TURN, PAUSE = 4, 0.25, 0.2  # seconds
STEPS = {
    "Three loops": ((), 1),
    "`@tile`": (("tile",), 1),
    "`@vectorize`": (("tile", "vectorize"), 1),
    "`@hoist`": (("tile", "vectorize", "hoist"), 1),
    "`@pack`": (("tile", "pack", "vectorize", "hoist"), 1),
    "Two threads": (("tile", "pack", "vectorize", "hoist"), 2),
}
# What a script leaves of linalg becomes plain loops, so that the automatic schedule has no share in a figure.
TO_LOOPS = """builtin.module(
    one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},
    canonicalize, cse, canonicalize, convert-linalg-to-loops)"""


def products(size: int, threads: int, *steps: Sequence[str]) -> list[Callable[[], Any]]:
    """Ours, which is checked, and NumPy's."""
    module = scheduled(size, size, size, *steps)
    if any(op.OPERATION_NAME.startswith("linalg.") for op in module.operation.walk()):
        PassManager.parse(TO_LOOPS, module.context).run(module.operation)
    a, b = np.random.default_rng(0).random((2, size, size), dtype=np.float32)
    ours = functools.partial(compile_module(module, threads=threads).matmul, a, b)
    np.testing.assert_allclose(ours(), a @ b, rtol=1e-3)
    return [ours, functools.partial(np.matmul, a, b)]


def turn(product: Callable[[], Any], clock: Callable[[], float]) -> Iterator[float]:
    time.sleep(PAUSE)
    end = time.perf_counter() + TURN
    while time.perf_counter() < end:
        start = clock()
        product()
        yield clock() - start


def speeds(size: int, threads: int, *steps: Sequence[str]) -> list[float]:
    """Ours and NumPy's, in GFLOP/s."""
    clock = time.thread_time if threads == 1 else time.perf_counter  # other programs disturb the first less
    with threadpool_limits(threads):
        pair = products(size, threads, *steps)
        rounds = [[min(turn(product, clock)) for product in pair] for _ in range(ROUNDS)]
    return [2 * size**3 / min(times) / 1e9 for times in zip(*rounds, strict=True)]


def print_steps() -> None:
    print("| Step | GFLOP/s | Gain | Share of NumPy's speed |\n| --- | --- | --- | --- |")
    before = None
    for title, (steps, threads) in STEPS.items():
        ours, theirs = speeds(STEP_SIZE, threads, steps)
        print(f"| {title} | {ours:.1f} | {f'{ours / before:.1f}×' if before else ''} | {ours / theirs:.2f} |")
        before = ours


def print_sizes(thread_counts: Sequence[int]) -> None:
    kernels = {f"{library['internal_api']}, {library.get('architecture')}" for library in threadpool_info()}
    print(f"| Size | Threads | GFLOP/s | NumPy ({'; '.join(kernels)}) | Share |\n| --- | --- | --- | --- | --- |")
    for threads in thread_counts:
        for size in SIZES:
            ours, theirs = speeds(size, threads)
            print(f"| {size:,} | {threads} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", action="store_true")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()
    if options.steps:
        print_steps()
    else:
        print_sizes(options.threads)
