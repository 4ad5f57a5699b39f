"""Lowers many kinds of JAX programs, and prints as JSON how jaxlib spells each in three forms."""

import json
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import export, lax
from jax._src.interpreters.mlir import make_ir_context
from jax.experimental import io_callback
from jax.scipy import linalg, special
from jax.sharding import AxisType, NamedSharding, PartitionSpec as P
from jaxlib.mlir import ir

jax.config.update("jax_num_cpu_devices", 4)
jax.config.update("jax_enable_x64", True)


def shaped(*shape, dtype="float32"):
    return jax.ShapeDtypeStruct(shape, jnp.dtype(dtype))


VECTOR, MATRIX, INDICES = shaped(8), shaped(8, 8), shaped(4, dtype="int32")
MESH = jax.make_mesh((2, 2), ("x", "y"), axis_types=(AxisType.Auto,) * 2)
EXPLICIT = jax.make_mesh((2, 2), ("x", "y"), axis_types=(AxisType.Explicit,) * 2)
PROGRAMS = {}


def program(*arguments, **options):
    def add(function):
        PROGRAMS[function.__name__] = lambda: jax.jit(function, **options).lower(*arguments).as_text(debug_info=True)

    return add


@program(VECTOR)
def special_constants(x):
    numbers = [-np.inf, np.inf, np.nan, -0.0, 1e-40, 0.1, 3.0, 1e30]
    types = ["float16", "bfloat16", "float32", "float64", "float8_e4m3fn", "float8_e5m2", "complex64", "complex128"]
    with np.errstate(all="ignore"):
        tables = [np.array(numbers).astype(jnp.dtype(name)) for name in types]
    payloads = np.array([0x7FC00001, 0xFFC12345] * 4, np.uint32).view(np.float32)
    return [x.astype(table.dtype) + table for table in [*tables, payloads]], jnp.where(x > 0, -jnp.inf, jnp.nan)


@program(shaped(200))
def large_constants(x):
    random = np.random.default_rng(0)
    mask, nibbles = random.random(200) < 0.5, random.integers(-8, 8, 200).astype(jnp.int4)
    return jnp.where(mask, x, random.random(200, np.float32)), x.astype(jnp.int4) + nibbles, x + np.arange(200)


@program(VECTOR, INDICES)
def elementwise(x, i):
    names = "abs cbrt ceil floor cos sin tan tanh exp expm1 log log1p logistic rsqrt sqrt sign round is_finite square"
    names += " acos acosh asin asinh atan atanh cosh sinh erf erfc erf_inv lgamma digamma bessel_i1e"
    binary = [f(x, x) for f in (lax.atan2, lax.rem, lax.pow, lax.nextafter, lax.zeta, lax.polygamma, lax.complex)]
    bits = [lax.clz(i), lax.population_count(i), ~i >> i << i, i ^ i | i & i, lax.bitcast_convert_type(i, jnp.uint8)]
    accurate = lax.exp(x, accuracy=lax.Tolerance(atol=1e-5, ulps=2)), lax.log(x, accuracy=lax.AccuracyMode.HIGHEST)
    rest = lax.clamp(x, x, x), lax.reduce_precision(x, 5, 10), lax.optimization_barrier((x, i)), special.i0e(x)
    return [getattr(lax, name)(x) for name in names.split()], binary, bits, accurate, rest


@program(shaped(2, 8, 8, 4), shaped(3, 3, 2, 6))
def convolutions(x, w):
    def loss(x, w):
        layout = ("NHWC", "HWIO", "NHWC")
        y = lax.conv_general_dilated(x, w, (2, 1), "SAME", None, (1, 2), layout, feature_group_count=2)
        y = lax.reduce_window(y, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "SAME")
        return lax.reduce_window(y, 0.0, lax.add, (1, 2, 2, 1), (1, 1, 1, 1), "VALID").sum()

    return jax.grad(loss, (0, 1))(x, w), jnp.convolve(x.ravel(), w.ravel())


@program(MATRIX)
def corner_cases(m):
    tiny = m[None].astype(jnp.float8_e4m3fn)
    filters = jax.vmap(jax.grad(lambda a, b: lax.conv(a[None, None], b[None, None, :3], (1,), "SAME").sum(), 1))(m, m)
    images = jax.image.resize(m, (3, 5), "cubic"), lax.conv_transpose(m[None], m[None], (2,), "SAME")
    empty = jnp.zeros((0, 3)).sum(0), lax.reduce_window(m[:1], 0.0, lax.add, (2, 2), (1, 1), "VALID")
    narrow = lax.conv(tiny, tiny, (1,), "SAME", preferred_element_type=m.dtype), (m > 0) @ (m > 0)
    return filters, images, empty, narrow, jnp.square(m.astype(int)), m.astype(jnp.float4_e2m1fn)


@program(shaped(2, 8, 4, 8), MATRIX, INDICES)
def products(q, m, sizes):
    presets = lax.DotAlgorithmPreset.BF16_BF16_F32, lax.DotAlgorithmPreset.F32_F32_F32, "highest"
    attention = jax.grad(lambda q: jax.nn.dot_product_attention(q, q, q, is_causal=True).sum())(q)
    return attention, [jnp.dot(m, m, precision=each) for each in presets], lax.ragged_dot(m, jnp.stack([m] * 4), sizes)


@program(MATRIX, shaped(dtype="int32"))
def control_flow(m, n):
    def loss(m):
        return lax.scan(jax.checkpoint(lambda h, x: (jnp.tanh(h @ m + x), h)), m[0], m)[1].sum()

    branches = lax.switch(n, [jnp.sin, jnp.cos, jnp.negative], m), lax.cond(n > 0, jnp.exp, jnp.log, m)
    loop = lax.while_loop(lambda x: x.sum() < 9, lambda x: lax.fori_loop(0, n, lambda i, y: y.at[i].mul(2), x), m)
    return jax.grad(loss)(m), branches, loop, lax.associative_scan(jnp.add, m), jnp.cumsum(m, 1), lax.cummax(m)


@program(MATRIX, INDICES)
def indexing(m, i):
    batched = jax.vmap(lambda row, j: row.at[j].add(row[j]))(m[:4], i)
    scatters = m.at[i].set(1), m.at[i, i].max(2), m.at[:, i].mul(3), jax.ops.segment_sum(m[:4], i, 3)
    slices = m[::-2, 1:7:3], lax.pad(m, np.float32(0), [(1, -1, 2), (0, 0, 0)]), jnp.concatenate([m, m.T]), m[:0]
    return batched, scatters, slices, jnp.take_along_axis(m, i[None], 1), lax.dynamic_slice(m, (i[0], i[1]), (2, 2))


@program(MATRIX)
def sorting(m):
    found = jnp.searchsorted(m[0], m[1]), jnp.unique(m, size=3), lax.top_k(m, 2), lax.approx_max_k(m, 2)
    return found, jnp.argsort(m, 0), jnp.argmax(m, 1), jnp.median(m), m.prod(), (m > 0).all(), (m > 0).any(0), m.min()


@program(shaped(dtype="uint32"))
def random_numbers(seed):
    key, other = jax.random.key(seed), jax.random.key(seed, impl="rbg")
    drawn = jax.random.normal(key, (4,)), jax.random.permutation(key, 9), jax.random.gamma(key, 2.0)
    return drawn, jax.random.bits(other, (3, 2)), lax.rng_uniform(0.0, 1.0, (2, 3))


@program(MATRIX)
def fourier(m):
    return (
        jnp.fft.irfft2(jnp.fft.rfft2(m)),
        jnp.fft.ifft(jnp.fft.fftn(m)).imag,
        abs(jnp.conj(m * 1j)),
        jnp.arcsin(m * 1j),
    )


@program(MATRIX)
def linear_algebra(m):
    names = "cholesky qr svd eigh eig inv det"
    return [getattr(jnp.linalg, name)(m) for name in names.split()], linalg.solve_triangular(m, m)


@program(VECTOR, donate_argnums=0)
def callbacks(x):
    jax.debug.print("{}", x, ordered=True)
    x = io_callback(np.sin, VECTOR, jax.pure_callback(np.cos, VECTOR, x), ordered=True)
    foreign = jax.ffi.ffi_call("my kernel", VECTOR, input_output_aliases={0: 0})(x, scale=np.float32(2), mode='"a"')
    return lax.composite(lambda x, power: x**power, "my.power", version=2)(foreign, power=3)


@program(MATRIX, in_shardings=NamedSharding(MESH, P("x", None)), out_shardings=NamedSharding(MESH, P(("x", "y"))))
def collectives(m):
    @partial(jax.shard_map, mesh=MESH, in_specs=P("x", "y"), out_specs=P("x", "y"), check_vma=False)
    def local(part):
        part = lax.psum(part, "x") + lax.pmax(part, ("x", "y")) + lax.axis_index("y")
        part = lax.psum_scatter(lax.all_gather(part, "y", tiled=True), "y", tiled=True)
        return lax.ppermute(lax.all_to_all(part, "x", 0, 0, tiled=True), "x", [(0, 1), (1, 0)])

    partly = jax.shard_map(jnp.sin, mesh=MESH, in_specs=P("x"), out_specs=P("x"), axis_names={"x"})
    return lax.with_sharding_constraint(local(partly(m)), NamedSharding(MESH, P(P.UNCONSTRAINED, "y")))


@program(jax.ShapeDtypeStruct((8, 8), "float32", sharding=NamedSharding(EXPLICIT, P("x", "y"))))
def explicit_sharding(m):
    return jax.sharding.reshard(m * 2, NamedSharding(EXPLICIT, P("y"))).sum(1)


def symbolic_shapes():
    def function(x):
        windows = lax.reduce_window(x, 0.0, lax.add, (2, 1), (1, 1), "SAME")
        pieces = jnp.pad(x, ((0, x.shape[0]), (0, 0))), x[1:], x[jnp.arange(x.shape[0])], x[jnp.array([0, 1]).T, :]
        return windows, pieces, jax.nn.softmax(x @ x.T).reshape(-1), jnp.sort(x, 0), x.T[jnp.array([0, 1])]

    return export.export(jax.jit(function))(shaped(*export.symbolic_shape("b + 2, 4"))).mlir_module()


def forms(text):
    with make_ir_context():
        op = ir.Module.parse(text).operation
        return {
            "custom": op.get_asm(),
            "generic": op.get_asm(print_generic_op_form=True),
            "located": op.get_asm(enable_debug_info=True),
        }


print(json.dumps({name: forms(lower()) for name, lower in {**PROGRAMS, "symbolic_shapes": symbolic_shapes}.items()}))
