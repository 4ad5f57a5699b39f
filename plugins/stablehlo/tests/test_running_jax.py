"""Programs of JAX give what they give under `jax.jit`."""

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, MLIRError, Module
from dialecta.passmanager import PassManager

jax = pytest.importorskip("jax")
jnp, lax, special = jax.numpy, jax.lax, pytest.importorskip("jax.scipy.special")

_random = np.random.default_rng(0)
NAN, INF = float("nan"), float("inf")
EDGES = np.array([0.0, -0.0, 1, -1, 0.5, -2.5, 3.5, 127.9, -129, 300, 3e9, -3e9, 1e20, INF, -INF, NAN], np.float32)


def floats(*shape, dtype=np.float32):
    return _random.standard_normal(shape).astype(dtype)


def complexes(*shape):
    return floats(*shape) + 1j * floats(*shape)


def pairs(values, dtype):
    return [side.ravel() for side in np.meshgrid(*[np.array(values).astype(dtype)] * 2)]


def assert_same(got, want, tolerance=2e-5):
    got, want = jax.tree.leaves(got), [np.asarray(leaf) for leaf in jax.tree.leaves(want)]
    assert [(a.dtype, a.shape) for a in got] == [(a.dtype, a.shape) for a in want]
    for at, (ours, theirs) in enumerate(zip(got, want, strict=True)):
        if jnp.issubdtype(theirs.dtype, jnp.inexact):
            wide = complex if theirs.dtype.kind == "c" else float
            np.testing.assert_allclose(ours.astype(wide), theirs.astype(wide), tolerance, tolerance, err_msg=str(at))
        else:
            np.testing.assert_array_equal(ours.astype(object), theirs.astype(object), str(at))


def integer_ops(x, y):
    shifts = lax.shift_left, lax.shift_right_logical, lax.shift_right_arithmetic
    binary = [f(x, y) for f in (lax.div, lax.rem, lax.max, lax.lt, lax.mulhi, *shifts)]
    return binary, lax.clz(x), lax.population_count(x), lax.sign(x), -x, ~x, x.astype(np.float32), x.astype(bool)


def convolutions(x, w):
    layout = ("NHWC", "HWIO", "NCHW")
    dilated = lax.conv_general_dilated(x, w, (2, 1), [(2, -1), (1, 1)], (1, 2), (2, 1), layout)
    by_feature = lax.conv_general_dilated(x, w[:, :, :2], (1, 2), "SAME", None, None, layout, feature_group_count=2)
    return dilated, by_feature, lax.conv_general_dilated(x, w, (1, 1), "VALID", None, None, layout, 1, 2)


def pooled_loss(x, w):
    y = lax.conv_general_dilated(x, w, (2, 2), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
    return lax.reduce_window(y, -INF, lax.max, (1, 3, 2, 1), (1, 2, 1, 1), "SAME").sum()


def loops(x, n):
    halved = lax.while_loop(lambda v: v[0].max() > 0.1, lambda v: (v[0] / 2, v[1] + 1), (x, 0))
    swapped = lax.fori_loop(0, n, lambda i, v: (v[1], v[0] + i), (x, x * 2))
    scanned = lax.scan(lambda total, row: (total + row, total @ row), x[0], x, reverse=True)
    branches = [jnp.sin, jnp.cos, lambda v: v]
    chosen = [lax.switch(n - k, branches, x) for k in (3, 2, 1)], lax.cond(n > 2, jnp.sum, jnp.max, x)
    return halved, swapped, scanned, chosen, lax.fori_loop(n, 1, lambda i, total: total + i, 7)


def scatters(x, i):
    rows = x.at[i].add(x[:1]), x.at[:, i].max(0.5), x.at[i, i].mul(3)
    return rows, jax.vmap(lambda row, at: row.at[at].set(9))(x, i[:4]), jax.grad(lambda x: (x[i] ** 2).sum())(x)


def triangles(a, b):
    forms = [(left, lower, mode) for left in (False, True) for lower in (False, True) for mode in range(3)]

    def solve(left, lower, mode):
        return lax.linalg.triangular_solve(
            a, b if left else b.mT, left_side=left, lower=lower, transpose_a=mode > 0, conjugate_a=mode == 2
        )

    return [solve(*form) for form in forms]


def random_bits(state):
    algorithms = lax.RandomAlgorithm.RNG_THREE_FRY, lax.RandomAlgorithm.RNG_PHILOX
    outputs = [((3, 5), np.uint32), ((3, 4, 2), np.uint8), ((), np.uint16), ((3,), np.uint64)]
    return [lax.rng_bit_generator(state, *output, algorithm) for algorithm in algorithms for output in outputs]


def special_functions(x):
    real = jnp.arcsin, jnp.arccos, jnp.arctan, jnp.sinh, jnp.cosh, jnp.arcsinh, jnp.arccosh, jnp.arctanh, jnp.square
    others = lax.erf, lax.erfc, lax.erf_inv, lax.lgamma, lax.digamma, lax.bessel_i1e
    if x.dtype.kind == "c":
        return [f(x) for f in real]
    return (
        [f(x) for f in (*real, *others)],
        lax.zeta(x * x + 1.5, abs(x) + 0.5),
        lax.polygamma(x.dtype.type(2), abs(x) + 1),
    )


INDICES = np.array([2, -7, 0, 2, 9, 3], np.int32)
POINTS = np.concatenate([floats(40) * 0.6, floats(40) * 6, [0, 1, -1, 2, -3, 0.99999, 25, NAN]])
PROGRAMS = {
    "signed": (integer_ops, *pairs([0, 1, -1, 7, 8, -128, 127], np.int8)),
    "unsigned": (integer_ops, *pairs([0, 1, 7, 32, 2**31, 2**32 - 1], np.uint32)),
    "nibbles": (lambda x, y: (x + y, lax.div(x, y), x >> y, x < y, x.astype(int)), *pairs([0, -1, 3, -8, 7], jnp.int4)),
    "booleans": (lambda x, y: (x + y, x * y, x < y, ~x, x.any(), x.astype(np.float16)), *pairs([0, 1], bool)),
    "saturation": (lambda x: [x.astype(t) for t in (np.int8, np.uint8, np.int32, np.uint32, np.int64, bool)], EDGES),
    "nan": (lambda x, y: (lax.max(x, y), lax.min(x, y), x != y, lax.sign(x), lax.round(x), x % y), *pairs(EDGES, "f")),
    "next_after": (lambda x, y: lax.nextafter(x, y).view(np.int16), *pairs([0, 1, -1, 2, INF], np.float16)),
    "eight_bits": (lambda x: (x + x, -x, lax.max(x, x[::-1]), x.astype(jnp.float8_e5m2)), floats(9, dtype=jnp.float8_e4m3fn)),
    "precision": (lambda x: [lax.reduce_precision(x, *bits) for bits in [(5, 10), (8, 0), (2, 3)]], np.r_[EDGES, floats(9)]),
    "bitcasts": (lambda x: [lax.bitcast_convert_type(x, t) for t in (np.uint8, np.int32, np.uint64)], floats(3, 2)),
    "shapes": (lambda x: (x.reshape(4, 1, 6), x.reshape(6, 2, 2), x.T[::-1, 1:, ::2], jnp.tile(x, 2), x[:0].sum(0)), floats(2, 3, 4)),
    "padding": (lambda x: [lax.pad(x, np.float32(7), [(1, -2, 2), each]) for each in [(-4, 3, 0), (0, 1, 0)]], floats(3, 3)),
    "clamped": (lambda x, i: (lax.dynamic_slice(x, i[3:5], (2, 2)), lax.dynamic_update_slice(x, x[:2, :2], i[:2])), floats(4, 5), INDICES),
    "gathers": (lambda x, i: (x[i], jnp.take(x, i, 1), x[i, i], jnp.take_along_axis(x, i[:4, None], 1), jax.nn.one_hot(i, 3)), floats(4, 5), INDICES),
    "scatters": (scatters, floats(4, 5), INDICES),
    "reductions": (lambda x: (x.argmax(1), x.argmin(), x.cumsum(0), lax.cummax(x, 1, reverse=True), x.var(1)), floats(5, 7)),
    "sorts": (lambda x, y: (jnp.sort(x), jnp.argsort(y.round(), 1), lax.top_k(y, 3), jnp.median(y, 0)), EDGES[::-1], floats(2, 13, 5)),
    "selections": (lambda x, y, z: [lax.top_k(a, k) for a, k in ((x, 16), (x, 5), (y.round(), 9), (y, 1), (z, 4), (z > 3, 3))], EDGES[::-1], floats(3, 40), np.arange(30, dtype=np.uint8).reshape(2, 15) * 77),
    "short_loops": (lambda x: [lax.fori_loop(a, b, lambda i, y: jnp.where(y > i, y - x, y * 2 + i), x) for a, b in ((0, 3), (-2, 1), (4, 4), (0, 9))], floats(5, 7)),
    "products": (lambda x, y: (jnp.einsum("bij,jbk->kbi", x, y), x.astype(np.int8) @ y.astype(np.int8)[:, 0]), floats(2, 3, 4) * 9, floats(4, 2, 5)),
    "convolutions": (convolutions, floats(2, 6, 5, 4), floats(3, 2, 4, 6)),
    "pooling_gradient": (jax.grad(pooled_loss, (0, 1)), floats(2, 7, 6, 2), floats(3, 3, 2, 3)),
    "loops": (loops, floats(4, 3), np.int32(3)),
    "fft": (lambda x: (jnp.fft.fft2(x), jnp.fft.rfft(x.real.T), jnp.fft.irfft2(x), jnp.fft.irfft(x, 8)), complexes(8, 6)),
    "random": (lambda seed: (jax.random.normal(jax.random.key(seed), (9,)), jax.random.permutation(jax.random.key(seed), 7)), np.uint32(5)),
    "random_bits": (random_bits, np.array([2**63 + 12345, 2**64 - 2], np.uint64)),
    "barrier": (lambda x: jax.checkpoint(jnp.sin)(lax.optimization_barrier(x)), floats(3)),
}  # fmt: skip


@pytest.fixture(autouse=True)
def _with_64_bits():
    with jax.enable_x64():
        yield


def compiled(function, *arguments, **options):
    return compile_module(jax.jit(function).lower(*arguments).as_text(), opt_level=1, **options).main


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    function, *arguments = PROGRAMS[name]
    assert_same(compiled(function, *arguments)(*arguments), jax.jit(function)(*arguments))


@pytest.mark.parametrize("x", [POINTS, POINTS.astype(np.float32), complexes(30) * 2], ids=lambda x: x.dtype.name)
@pytest.mark.parametrize("through_stablehlo", [False, True])
def test_special_functions(x, through_stablehlo):
    text, want = jax.jit(special_functions).lower(x).as_text(), jax.jit(special_functions)(x)
    if through_stablehlo:
        with Context():
            module = Module.parse(text)
            PassManager.parse("builtin.module(chlo-legalize-to-stablehlo)").run(module.operation)
        assert "chlo." not in str(module)
        program = (
            pytest.importorskip("jax.extend").backend.get_backend().compile_and_load(str(module), jax.devices()[:1])
        )
        got = [np.asarray(result) for result in program.execute([jax.device_put(x)])]
    else:
        got = compile_module(text, opt_level=1).main(x)
    assert_same(got, want, 1e-11 if x.dtype == float else 1e-4)


def test_triangular_systems():
    a, b = complexes(2, 3, 3) + 3 * np.eye(3, dtype=np.float32), complexes(2, 3, 4)
    text = jax.jit(triangles).trace(a, b).lower(lowering_platforms=("tpu",)).as_text()  # the CPU's has LAPACK calls
    assert_same(compile_module(text, opt_level=1).main(a, b), jax.jit(triangles)(a, b))


@pytest.mark.parametrize(("lhs", "rhs", "summed", "groups"), [((7, 3), (3, 3, 2), 1, [0]), ((2, 7), (7, 3), 0, [])])
def test_ragged_dot(lhs, rhs, summed, groups):
    numbers = lax.RaggedDotDimensionNumbers((([1], [summed]), ([], [])), [1 - summed], groups)
    function = jax.jit(lambda *arrays: lax.ragged_dot_general(*arrays, numbers))
    arguments = floats(*lhs), floats(*rhs), np.array([2, 0, 4], np.int32)
    text = function.trace(*arguments).lower(lowering_platforms=("tpu",)).as_text()
    assert "chlo.ragged_dot" in text
    assert_same(compile_module(text).main(*arguments), function(*arguments))


def test_sharding_on_one_device():
    mesh, spec = jax.sharding.Mesh(jax.devices()[:1], ("i",)), jax.P("i")

    def function(x):
        x = lax.with_sharding_constraint(x, jax.NamedSharding(mesh, spec))

        def exchange(x):
            return lax.psum(x, "i") + lax.all_gather(x, "i")[0] * lax.ppermute(x, "i", [(0, 0)])

        return jax.shard_map(lambda x: exchange(x) + lax.axis_index("i"), mesh=mesh, in_specs=spec, out_specs=spec)(x)

    x = floats(4)
    assert_same(compiled(function, x)(x), x + x * x)


def test_any_size():
    def function(x):
        flat = jnp.sort(jnp.concatenate([x, x[::-1] * 2]).reshape(-1))
        return jax.nn.softmax(x @ x.T), flat[1::2], jnp.pad(x, 1).argmax(0), jnp.square(x)[-1]

    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 3"), np.float32)
    main = compile_module(jax.export.export(jax.jit(function))(shape).mlir_module(), opt_level=1).main
    for x in (floats(1, 3), floats(5, 3)):
        assert_same(main(x), function(x))
    with pytest.raises(AssertionError, match="Input shapes do not match"):
        main(floats(0, 3))


def test_lapack_is_refused_by_name():
    with pytest.raises(MLIRError, match="calls 'lapack_spotrf_ffi', which is not bound"):
        compiled(jnp.linalg.cholesky, floats(3, 3))


def test_foreign_call_is_bound():
    def function(x):
        return jax.ffi.ffi_call("count", (jax.ShapeDtypeStruct((), np.uint8), jax.typeof(x)))(x + 1)

    x = np.array([1, 200], np.uint8)
    main = compiled(function, x, custom_calls={"count": lambda x: (x.max(), x // 2)})
    assert_same(main(x), (np.uint8(201), np.array([1, 100], np.uint8)))
