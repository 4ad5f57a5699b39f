"""Compiles one elementwise op into a function of NumPy arrays, on scalars or on vectors."""

import ml_dtypes
import numpy as np

from dialecta.execution_engine import compile_module
from dialecta.testing import run_passes

NARROW_FLOATS = (
    "f4E2M1FN f6E2M3FN f6E3M2FN f8E3M4 f8E4M3 f8E4M3B11FNUZ f8E4M3FN f8E4M3FNUZ f8E5M2 f8E5M2FNUZ f8E8M0FNU".split()
)
DTYPES = {
    **{name: np.dtype(getattr(ml_dtypes, f"float{name[1]}_{name[2:].lower()}")) for name in NARROW_FLOATS},
    **{f"f{width}": np.dtype(f"float{width}") for width in (16, 32, 64)},
    **{f"i{width}": np.dtype(f"int{width}") for width in (8, 16, 32, 64)},
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "complex<f32>": np.dtype("complex64"),
    "complex<f64>": np.dtype("complex128"),
    "i1": np.dtype(bool),
}
# Vectors of these are packed in memory, and NumPy gives each element a byte.
_WIDTHS_BELOW_A_BYTE = {"i1": 1, "f4E2M1FN": 4, "f6E2M3FN": 6, "f6E3M2FN": 6}
_ALIGNMENT = 128


def _aligned_bytes(size):
    memory = np.zeros(size + _ALIGNMENT, np.int8)
    return memory[-memory.ctypes.data % _ALIGNMENT :][:size]


def mapped(op, operands, result, lanes=0, passes=""):
    """The last line of `op` gives the result. `{0}`, `{1}`... are the types of `%x0`, `%x1`..., and `{r}` its own."""

    def shaped(element):
        return f"vector<{lanes}x{element}>" if lanes else element

    elements, last = [*operands, result], len(operands)
    views, body = [], []
    for at, element in enumerate(elements):
        width = _WIDTHS_BELOW_A_BYTE.get(element)
        memref = f"memref<?x{shaped('i8' if width else element)}>"
        views.append(f"%view{at} = memref.view %bytes{at}[%zero][%count] : memref<?xi8> to {memref}")
        byte, bits, value = shaped("i8"), shaped(f"i{width}"), shaped(element)
        if at < last:
            body.append(f"%{'byte' if width else 'x'}{at} = memref.load %view{at}[%i] : {memref}")
            if width:
                body.append(f"%bits{at} = arith.trunci %byte{at} : {byte} to {bits}")
                body.append(f"%x{at} = arith.bitcast %bits{at} : {bits} to {value}")
            continue
        *before, final = op.format(*map(shaped, operands), r=value).splitlines()
        body += [*before, f"%r = {final}"]
        if width:
            body.append(f"%bits = arith.bitcast %r : {value} to {bits}")
            body.append(f"%byte = arith.extui %bits : {bits} to {byte}")
        body.append(f"memref.store %{'byte' if width else 'r'}, %view{at}[%i] : {memref}")
    newline, parameters = "\n", ", ".join(f"%bytes{at}: memref<?xi8>" for at in range(last + 1))
    text = f"""func.func @f(%count: index, {parameters}) {{
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      {newline.join(views)}
      scf.for %i = %zero to %count step %one {{ {newline.join(body)} }}
      return
    }}"""
    compiled = compile_module(run_passes(text, passes) if passes else text).f

    def call(*arrays):
        size, step = len(arrays[0]), lanes or 1
        count = -(-size // step)
        buffers = [_aligned_bytes(count * step * DTYPES[element].itemsize) for element in elements]
        for buffer, array, element in zip(buffers, arrays, operands, strict=False):
            buffer.view(DTYPES[element])[:size] = array
        compiled(count, *buffers)
        return buffers[-1].view(DTYPES[result])[:size]

    call.compiled = compiled
    return call


def every_value(element):
    """Of a type of at most 16 bits."""
    dtype = DTYPES[element]
    return np.arange(1 << _WIDTHS_BELOW_A_BYTE.get(element, 8 * dtype.itemsize), dtype=f"u{dtype.itemsize}").view(dtype)


def pairs(values):
    return np.repeat(values, len(values)), np.tile(values, len(values))


def units_of_error(got, exact):
    """In the last place of `got`'s type. A wrong NaN, infinity or sign of zero counts as infinitely many."""
    info = ml_dtypes.finfo(got.dtype)
    with np.errstate(all="ignore"):
        rounded, got = exact.astype(np.float64).astype(got.dtype).astype(exact.dtype), got.astype(exact.dtype)
        exponent = np.maximum(np.where(exact == 0, info.minexp, np.frexp(exact)[1] - 1), info.minexp)
        error = abs(got - exact) / np.ldexp(exact.dtype.type(1), exponent - info.nmant)
    is_same = ((got == rounded) & np.isinf(got)) | (np.isnan(got) & np.isnan(exact))
    is_wrong = np.isnan(error) | ((np.signbit(got) != np.signbit(exact)) & (exact == 0))
    return np.where(is_same, 0, np.where(is_wrong, np.inf, error))


def assert_same(got, expected, *inputs):
    """Equal, with the signs of zeros; any NaN stands for any other."""
    with np.errstate(all="ignore"):
        a, b = got.astype(np.float64), np.asarray(expected).astype(np.float64)
    wrong = np.flatnonzero(~(((a == b) & (np.signbit(a) == np.signbit(b))) | (np.isnan(a) & np.isnan(b))))[:5]
    assert not len(wrong), f"{[each[wrong] for each in inputs]} gave {a[wrong]}, not {b[wrong]}"
