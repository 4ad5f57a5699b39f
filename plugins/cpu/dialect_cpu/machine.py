"""What the schedule needs to know of the processor."""

import functools
import os
from pathlib import Path
from typing import NamedTuple

from llvmlite import binding  # type: ignore[import-untyped]


class Machine(NamedTuple):
    """A processor, as far as the schedule cares."""

    vector_bytes: int
    registers: int
    """How many vector registers it has."""
    cache_bytes: int
    """The largest cache that a core has to itself."""
    threads: int
    grain: int = 150_000
    """The work that is worth one turn of a thread, in scalar instructions. A few times that is worth waking one."""


def _second_level_cache() -> int:
    try:
        return int(Path("/sys/devices/system/cpu/cpu0/cache/index2/size").read_text().strip().removesuffix("K")) << 10
    except (OSError, ValueError):
        return 512 << 10


@functools.cache
def _host_core() -> tuple[int, int, int]:
    features = binding.get_host_cpu_features()
    if features.get("avx512f"):
        return 64, 32, _second_level_cache()
    is_x86 = "sse2" in features
    return 32 if features.get("avx") else 16, 16 if is_x86 else 32, _second_level_cache()


def host() -> Machine:
    """This machine, with the cores that the process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return Machine(*_host_core(), cores)
