"""The memory through which values cross a call."""

import ctypes
import itertools
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from dialect_execution_engine.ownership import Call

WORD = 8


class Codec(Protocol):
    """How values of one type cross a call. What it makes serves one place in one frame, call after call."""

    size: int
    alignment: int
    is_spread: bool
    """Whether each word of an argument is a parameter of its own, as those of a memref's descriptor are."""

    def encoder(self, memory: memoryview, call: Call) -> Callable[[Any], None]:
        """What writes an argument to `memory`, or raises if the value is not of the type."""

    def decoder(self, memory: memoryview, call: Call) -> Callable[[], Any]:
        """What reads a result from `memory`."""


def _lay_out(codecs: Sequence[Codec]) -> tuple[memoryview, list[int]]:
    """Memory for a struct of these fields, and where each starts."""
    starts, end = [], 0
    for codec in codecs:
        starts.append(end + -end % codec.alignment)
        end = starts[-1] + codec.size
    padding = max([codec.alignment for codec in codecs], default=1)
    return memoryview(bytearray(end + padding)), starts


def _address(memory: memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


class Frame:
    """All that one call at a time needs. Tuned: it is made once, so that a call only writes what has changed."""

    def __init__(self, parameters: Sequence[Codec], results: Sequence[Codec], call: Call) -> None:
        given, starts = _lay_out(parameters)
        places = [given[start : start + codec.size] for codec, start in zip(parameters, starts, strict=True)]
        self.encoders = [codec.encoder(place, call) for codec, place in zip(parameters, places, strict=True)]
        returned, starts = _lay_out(results)
        self.decoders = [
            codec.decoder(returned[start : start + codec.size], call)
            for codec, start in zip(results, starts, strict=True)
        ]
        groups = [
            range(_address(place), _address(place) + codec.size, WORD if codec.is_spread else codec.size)
            for codec, place in zip(parameters, places, strict=True)
        ]
        addresses = [*itertools.chain(*groups), _address(returned)]
        pointers = (ctypes.c_void_p * len(addresses))(*addresses)
        self.call, self.packed = call, ctypes.addressof(pointers)
        self._memory = given, returned, pointers
