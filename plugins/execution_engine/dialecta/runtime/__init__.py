"""Passing NumPy arrays to and from compiled code."""

from dialecta.runtime.np_to_memref import *  # noqa: F403
