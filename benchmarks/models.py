"""Times JAX models under Dialecta and under XLA, on the cores that are its arguments, and prints the times as JSON."""

import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from dialecta.execution_engine import compile_module


def least_seconds(calls: Sequence[Callable[[], object]]) -> list[float]:
    least = [float("inf")] * len(calls)
    for _ in range(3):
        for number, call in enumerate(calls):
            time.sleep(0.03)  # for the other's threads to stop spinning
            end = time.perf_counter() + 0.08
            while (start := time.perf_counter()) < end:
                call()
                least[number] = min(least[number], time.perf_counter() - start)
    return least


def measure(jax: Any, function: Callable[..., Any], shapes: Sequence[tuple[int, ...]]) -> list[float]:
    """The seconds of a call under Dialecta and under XLA, and the ratio of their times to compile."""
    arrays = [np.random.default_rng(seed).standard_normal(shape, np.float32) for seed, shape in enumerate(shapes)]
    lowered, on_device = jax.jit(function).lower(*arrays), jax.device_put(arrays)
    text, start = lowered.as_text(), time.perf_counter()
    theirs, middle = lowered.compile(), time.perf_counter()
    ours, end = compile_module(text).main, time.perf_counter()
    for got, expected in zip(jax.tree.leaves(ours(*arrays)), jax.tree.leaves(theirs(*on_device)), strict=True):
        np.testing.assert_allclose(got, expected, 1e-3, 1e-4 * np.abs(expected).max())
    seconds = least_seconds([lambda: ours(*arrays), lambda: jax.block_until_ready(theirs(*on_device))])
    return [*seconds, (end - middle) / (middle - start)]


def main() -> None:
    os.sched_setaffinity(0, map(int, sys.argv[1:]))  # before XLA counts them
    models = import_module("jax_models")
    measure(models.jax, *models.MODELS[0]())
    print(json.dumps({model.__name__: measure(models.jax, *model()) for model in models.MODELS}))


if __name__ == "__main__":
    main()
