"""The functions of upstream's runner libraries, which programs call to print, to compare and to measure.

They are Python, so their text goes to `sys.stdout`, wherever a notebook or a test has pointed that.
"""

import contextlib
import ctypes
import functools
import itertools
import math
import operator
import random
import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_char_p, c_double, c_float, c_int64, c_uint16, c_uint64, c_void_p
from typing import Any, NamedTuple

from dialect_execution_engine import support

C_INTERFACE = "_mlir_ciface_"
_MOST_DIFFERENCES_SHOWN = 10


def _write(text: str, stream: Any = None) -> None:
    """After what C has buffered, and before what it writes next. Each character of `text` stands for a byte."""
    stream, data = stream or sys.stdout, text.encode("latin-1")
    support.flush_c_streams()
    with contextlib.suppress(OSError, ValueError, AttributeError):  # C, too, goes on if the stream is closed
        stream.flush()
        if hasattr(stream, "buffer"):
            stream.buffer.write(data)
        else:
            stream.write(data.decode(errors="replace"))
        stream.flush()


def _float_text(number: float) -> str:
    return "-nan" if math.isnan(number) and math.copysign(1, number) < 0 else f"{number:g}"


def _half_text(bits: int) -> str:
    return _float_text(struct.unpack("e", struct.pack("H", bits))[0])


def _bfloat_text(bits: int) -> str:
    return _float_text(struct.unpack("f", struct.pack("I", bits << 16))[0])


def _complex_text(real: float, imaginary: float) -> str:
    return f"({_float_text(real)},{_float_text(imaginary)})"


def _square_text(*numbers: float) -> str:
    rows = [f"({', '.join(map(_float_text, numbers[start : start + 4]))})" for start in range(0, 16, 4)]
    return "({},   {},   {},  {})".format(*rows)


class _Element(NamedTuple):
    format: str
    text: Callable[..., str] = str
    tolerance: float = 0

    def agree(self, actual: tuple[Any, ...], expected: tuple[Any, ...]) -> bool:
        if not self.tolerance:
            return actual == expected
        (found,), (wanted,) = actual, expected
        return math.isfinite(wanted) and bool(abs(found - wanted) <= self.tolerance * abs(wanted))


_ELEMENTS = {
    "I8": _Element("B", chr),
    "I16": _Element("h"),
    "I32": _Element("i"),
    "I64": _Element("q"),
    "Ind": _Element("Q"),
    "F16": _Element("H", _half_text),
    "BF16": _Element("H", _bfloat_text),
    "F32": _Element("f", _float_text, 1e-6),
    "F64": _Element("d", _float_text, 1e-12),
    "C32": _Element("2f", _complex_text),
    "C64": _Element("2d", _complex_text),
}


class _MemRef:
    def __init__(self, element: _Element, rank: int, descriptor: int) -> None:
        _, self._base, self.offset, *extents = (c_int64 * (3 + 2 * rank)).from_address(descriptor)[:]
        self.element, self.sizes, self.strides = element, extents[:rank], extents[rank:]
        self._layout = struct.Struct(element.format)

    def offsets(self) -> Iterator[int]:
        for index in itertools.product(*map(range, self.sizes)):
            yield self.offset + sum(map(operator.mul, index, self.strides))

    def _memory(self, offset: int) -> Any:
        return (ctypes.c_char * self._layout.size).from_address(self._base + offset * self._layout.size)

    def __getitem__(self, offset: int) -> tuple[Any, ...]:
        return self._layout.unpack(self._memory(offset))

    def __setitem__(self, offset: int, parts: Sequence[Any]) -> None:
        self._layout.pack_into(self._memory(offset), 0, *parts)

    def header(self) -> str:
        base = hex(self._base) if self._base else 0
        place = f"base@ = {base} rank = {len(self.sizes)} offset = {self.offset}"
        return f"{place} sizes = {self.sizes} strides = {self.strides}"

    def data(self) -> str:
        texts = [self.element.text(*self[offset]) for offset in self.offsets()]
        for depth, size in reversed(list(enumerate(self.sizes or [1], 1))):
            separator = ", " + "\n" * (depth < len(self.sizes)) + " " * depth
            rows = range(math.prod(self.sizes[: depth - 1]))
            texts = [f"[{separator.join(texts[row * size : (row + 1) * size])}]" for row in rows]
        return texts[0]


def _unranked(address: int) -> list[int]:
    """The rank and the descriptor."""
    return (c_int64 * 2).from_address(address)[:]


def _print_memref(element: _Element, title: str, rank: int, descriptor: int) -> None:
    memref = _MemRef(element, rank, descriptor)
    _write(f"{title} {memref.header()} data = \n{memref.data()}\n")


def _count_differences(actual: _MemRef, expected: _MemRef) -> int:
    if (actual.sizes, actual.strides, actual.offset) != (expected.sizes, expected.strides, expected.offset):
        _write(actual.header() + expected.header(), sys.stderr)
        return -1
    element = actual.element
    offsets = [offset for offset in actual.offsets() if not element.agree(actual[offset], expected[offset])]
    for offset in offsets[:_MOST_DIFFERENCES_SHOWN]:
        _write(f"{element.text(*actual[offset])} != {element.text(*expected[offset])} offset = {offset}\n", sys.stderr)
    return len(offsets)


_Function = tuple[Callable[..., Any], Any, Sequence[Any]]
"""The implementation, and the C types of its result and of its parameters."""


def _ranked_printer(element: _Element, rank: int) -> _Function:
    return functools.partial(_print_memref, element, "Memref", rank), None, [c_void_p]


def _functions_on(name: str, element: _Element) -> dict[str, _Function]:
    show = functools.partial(_print_memref, element, "Unranked Memref")

    def show_shape(address: int) -> None:
        _write(f"Unranked Memref {_MemRef(element, *_unranked(address)).header()}\n")

    def verify(rank: int, *descriptors: int) -> int:
        return _count_differences(*[_MemRef(element, rank, descriptor) for descriptor in descriptors])

    def verify_unranked(*addresses: int) -> int:
        return _count_differences(*[_MemRef(element, *_unranked(address)) for address in addresses])

    return {
        f"printMemref{name}": (show, None, [c_int64, c_void_p]),
        f"verifyMemRef{name}": (verify, c_int64, [c_int64, c_void_p, c_void_p]),
        f"{C_INTERFACE}printMemref{name}": (lambda address: show(*_unranked(address)), None, [c_void_p]),
        f"{C_INTERFACE}printMemrefShape{name}": (show_shape, None, [c_void_p]),
        f"{C_INTERFACE}verifyMemRef{name}": (verify_unranked, c_int64, [c_void_p, c_void_p]),
        **{f"{C_INTERFACE}printMemref{rank}d{name}": _ranked_printer(element, rank) for rank in range(5)},
    }


def _printer(text: Callable[..., str], *parameters: Any) -> _Function:
    return lambda *arguments: _write(text(*arguments)), None, parameters


_GENERATORS: dict[int, random.Random] = {}


def _new_generator(seed: int) -> int:
    generator = random.Random(seed)
    _GENERATORS[id(generator)] = generator
    return id(generator)


def _shuffle(descriptor: int, generator: int) -> None:
    memref = _MemRef(_ELEMENTS["Ind"], 1, descriptor)
    offsets = list(memref.offsets())
    _GENERATORS[generator].shuffle(offsets)
    for number, offset in enumerate(offsets):
        memref[offset] = [number]


def _sort(element: _Element, count: int, descriptor: int) -> None:
    memref = _MemRef(element, 1, descriptor)
    offsets = list(itertools.islice(memref.offsets(), count))
    for offset, parts in zip(offsets, sorted([memref[offset] for offset in offsets]), strict=True):
        memref[offset] = parts


_READERS: dict[str, _Function] = {
    **{name: function for pair in _ELEMENTS.items() for name, function in _functions_on(*pair).items()},
    f"{C_INTERFACE}printMemrefVector4x4xf32": _ranked_printer(_Element("16f", _square_text), 2),
}
FUNCTIONS: dict[str, _Function] = {
    **_READERS,
    "printI64": _printer(str, c_int64),
    "printU64": _printer(str, c_uint64),
    "printF16": _printer(_half_text, c_uint16),
    "printBF16": _printer(_bfloat_text, c_uint16),
    "printF32": _printer(_float_text, c_float),
    "printF64": _printer(_float_text, c_double),
    "printString": _printer(lambda text: text.decode("latin-1"), c_char_p),
    "printOpen": _printer(lambda: "( "),
    "printClose": _printer(lambda: " )"),
    "printComma": _printer(lambda: ", "),
    "printNewline": _printer(lambda: "\n"),
    "printFlops": (lambda flops: _write(f"{flops / 1e9:f} GFLOPS\n", sys.stderr), None, [c_double]),
    "rtsrand": (_new_generator, c_void_p, [c_uint64]),
    "rtrand": (lambda generator, end: _GENERATORS[generator].randrange(end or 1), c_uint64, [c_void_p, c_uint64]),
    "rtdrand": (_GENERATORS.pop, None, [c_void_p]),
    f"{C_INTERFACE}shuffle": (_shuffle, None, [c_void_p, c_void_p]),
    **{
        f"{C_INTERFACE}stdSort{name}": (functools.partial(_sort, _ELEMENTS[name]), None, [c_uint64, c_void_p])
        for name in ("I64", "F32", "F64")
    },
}
ALIASES = {"mlirAlloc": "malloc", "mlirAlignedAlloc": "aligned_alloc", "mlirFree": "free", "mlirAlignedFree": "free"}
"""Those that are other names for the C library's."""
_CALLBACKS: dict[str, Any] = {}


def only_reads(name: str) -> bool:
    """Whether this is one of the functions that print or compare memrefs."""
    return C_INTERFACE + name in _READERS


def address_of(name: str) -> int | None:
    if name not in FUNCTIONS:
        return None
    function, result, parameters = FUNCTIONS[name]
    callback = _CALLBACKS.setdefault(name, ctypes.CFUNCTYPE(result, *parameters)(function))
    return ctypes.cast(callback, c_void_p).value
