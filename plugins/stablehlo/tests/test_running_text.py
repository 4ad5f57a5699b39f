"""What JAX seldom emits, against NumPy."""

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, MLIRError, Module
from dialecta.passmanager import PassManager

_random = np.random.default_rng(0)
_ELEMENTS = {
    "float32": "f32",
    "float64": "f64",
    "complex64": "complex<f32>",
    "int32": "i32",
    "uint8": "ui8",
    "uint64": "ui64",
    "bool": "i1",
}


def floats(*shape):
    return _random.standard_normal(shape).astype(np.float32)


def type_of(array):
    return f"tensor<{''.join(f'{size}x' for size in np.shape(array))}{_ELEMENTS[array.dtype.name]}>"


def function(body, arguments, results):
    """The body has the arguments %a, %b and so on, and defines %r. A, B and R stand for their types."""
    names = {f"${letter.upper()}": type_of(array) for letter, array in zip("abcde", arguments, strict=False)}
    names["$R"] = ", ".join(map(type_of, results))
    parameters = ", ".join(f"%{letter}: ${letter.upper()}" for letter in "abcde"[: len(arguments)])
    returned = ", ".join(f"%r#{at}" for at in range(len(results)))
    text = f"func.func @main({parameters}) -> ($R) {{\n{body}\nreturn {returned} : $R\n}}"
    for name, type in names.items():
        text = text.replace(name, type)
    return text


def check(body, arguments, *results, after=""):
    got = compile_module(function(body, arguments, results) + after, opt_level=1).main(*arguments)
    for ours, theirs in zip(got if len(results) > 1 else [got], results, strict=True):
        np.testing.assert_allclose(ours, theirs, 1e-4, 1e-5, strict=True)


def check_op(name, attributes, arguments, *results):
    letters = "abcde"[: len(arguments)]
    operands, types = (", ".join(form.format(x, x.upper()) for x in letters) for form in ("%{0}", "${1}"))
    check(f'%r:{len(results)} = "{name}"({operands}) {{{attributes}}} : ({types}) -> ($R)', arguments, *results)


def lowered(text, pipeline):
    with Context():
        module = Module.parse(text)
        PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
    return str(module)


@pytest.mark.parametrize("lower", [True, False])
def test_cholesky(lower):
    root = floats(2, 4, 4) + 1j * floats(2, 4, 4)
    a = root @ root.conj().swapaxes(1, 2) + np.eye(4, dtype=np.float32)
    factor = np.linalg.cholesky(a)
    given, want = (np.tril(a), factor) if lower else (np.triu(a), factor.conj().swapaxes(1, 2))
    check_op("stablehlo.cholesky", f"lower = {str(lower).lower()}", [given], want)


def test_batch_norm():
    x, dy, scale, offset = floats(5, 3), floats(5, 3), floats(3), floats(3)
    mean, variance, attributes = x.mean(0), x.var(0), "epsilon = 0.5 : f32, feature_index = 1"
    normal = (x - mean) / np.sqrt(variance + 0.5)
    y = normal * scale + offset
    check_op("stablehlo.batch_norm_training", attributes, [x, scale, offset], y, mean, variance)
    check_op("stablehlo.batch_norm_inference", attributes, [x, scale, offset, mean, variance], y)
    dx = scale / np.sqrt(variance + 0.5) * (dy - dy.mean(0) - normal * (dy * normal).mean(0))
    check_op(
        "stablehlo.batch_norm_grad", attributes, [x, scale, mean, variance, dy], dx, (dy * normal).sum(0), dy.sum(0)
    )


X, Y, AT = floats(2, 3), floats(3, 4), np.array([2, 0], np.int32)
BASES, POWERS = np.array([2, -1, -1, 0, 3, 1], np.int32), np.array([-1, -3, -2, -1, 4, -9], np.int32)
OPS = [
    ("stablehlo.dot", "", [X, Y], X @ Y),
    ("stablehlo.einsum", 'einsum_config = "ab,bc->ca"', [X, Y], (X @ Y).T),
    ("stablehlo.unary_einsum", 'einsum_config = "ab->b"', [X], X.sum(0)),
    ("stablehlo.broadcast", "broadcast_sizes = array<i64: 2>", [X], np.stack([X, X])),
    ("stablehlo.torch_index_select", "dim = 1, batch_dims = 0", [X, AT], X[:, AT]),
    ("stablehlo.torch_index_select", "dim = 1, batch_dims = 1", [X, AT], X[[0, 1], AT]),
    ("stablehlo.power", "", [BASES, POWERS], np.array([0, -1, 1, 0, 81, 1], np.int32)),
    ("stablehlo.power", "", [np.uint8([3, 2]), np.uint8([201, 3])], np.uint8([pow(3, 201, 256), 8])),
    ("stablehlo.logistic", "", [X + 1j], 1 / (1 + np.exp(-X - 1j))),
    ("stablehlo.cbrt", "", [X + 1j], (X + 1j) ** (1 / 3)),
    ("stablehlo.bitcast_convert", "", [np.uint8(5)], np.array([1, 0, 1, 0, 0, 0, 0, 0], bool)),
    ("stablehlo.dynamic_pad", "", [Y[0], X[0, 0], AT[:1], AT[1:], AT[1:]], np.r_[X[0, 0], X[0, 0], Y[0]]),
    ("stablehlo.real_dynamic_slice", "", [Y[0], AT[1:], AT[:1] * 2, AT[:1]], Y[0, ::2]),
    ("stablehlo.dynamic_gather", "dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>", [Y, AT, np.int32([1, 2])], Y[AT, :2]),
    ("stablehlo.dynamic_conv", "dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>, feature_group_count = 1, batch_group_count = 1, window_reversal = array<i1: true>", [Y[None, :1], X[None, :1], AT[None]], np.convolve(Y[0], X[0])[None, None, :4]),
    ("chlo.broadcast_subtract", "broadcast_dimensions = array<i64: 0>", [Y, X[0]], Y - X[0, :, None]),
    ("chlo.broadcast_compare", "comparison_direction = #chlo<comparison_direction LT>", [X[:, :1], Y[0]], X[:, :1] < Y[0]),
    ("chlo.broadcast_select", "", [X[0] > 0, X, Y[0, 0]], np.where(X[0] > 0, X, Y[0, 0])),
    ("chlo.constant_like", "value = 2 : i32", [X], np.full((2, 3), 2, np.int32)),
    ("chlo.is_neg_inf", "", [np.float32([1, -np.inf])], np.array([False, True])),
]  # fmt: skip


@pytest.mark.parametrize("case", OPS, ids=lambda case: case[0])
def test_op(case):
    check_op(*case)


def test_tuples_tokens_and_composites():
    carried = "tuple<$A, tuple<!stablehlo.token, $B>>"
    body = f"""
        %t = stablehlo.create_token : !stablehlo.token
        %inner = stablehlo.tuple %t, %b : tuple<!stablehlo.token, $B>
        %all = stablehlo.tuple %a, %inner : {carried}
        %start = stablehlo.get_tuple_element %all[0] : ({carried}) -> $A
        %rest = stablehlo.get_tuple_element %all[1] : ({carried}) -> tuple<!stablehlo.token, $B>
        %limit = stablehlo.get_tuple_element %rest[1] : (tuple<!stablehlo.token, $B>) -> $B
        %r:2 = stablehlo.while(%x = %start, %token = %t) : $A, !stablehlo.token cond {{
          %go = stablehlo.compare LT, %x, %limit : ($A, $B) -> tensor<i1>
          stablehlo.return %go : tensor<i1>
        }} do {{
          %y = stablehlo.composite "my.double" %x {{decomposition = @double}} : ($A) -> $A
          stablehlo.return %y, %token : $A, !stablehlo.token
        }}"""
    double = """func.func private @double(%x: tensor<ui8>) -> tensor<ui8> {
        %0 = stablehlo.add %x, %x : tensor<ui8>
        return %0 : tensor<ui8> }"""
    check(body, [np.uint8(3), np.uint8(150)], np.uint8(192), after=double)


def test_map_and_widening_reduce():
    body = """
        %m = "stablehlo.map"(%a) ({ ^bb0(%x: tensor<ui8>):
          %y = stablehlo.maximum %x, %b : tensor<ui8>
          stablehlo.return %y : tensor<ui8> }) {dimensions = array<i64: 0>} : ($A) -> $A
        %r = "stablehlo.reduce"(%m, %b) ({ ^bb0(%x: $R, %y: $R):
          %z = stablehlo.add %x, %y : $R
          stablehlo.return %z : $R }) {dimensions = array<i64: 0>} : ($A, $B) -> $R"""
    check(body, [np.uint8([200, 250, 1]), np.uint8(2)], np.uint64(454))


def test_scan():
    body = """%r:2 = chlo.scan(%a) inits(%b) dimension=1 attributes {is_reverse = true} { ^bb0(%x: $B, %total: $B):
          %sum = stablehlo.add %x, %total : $B
          stablehlo.return %sum, %sum : $B, $B } : ($A, $B) -> ($R)"""
    sums = X[:, ::-1].cumsum(1)[:, ::-1] + Y[0, :2, None]
    check(body, [X, Y[0, :2]], sums, sums[:, 0])


def test_quantized():
    given, total = "tensor<2x3x!quant.uniform<i8:f32, 0.25:3>>", "tensor<2x3x!quant.uniform<u8:f32, 0.5:1>>"
    body = f"""
        %q = stablehlo.uniform_quantize %a : ($A) -> {given}
        %s = "stablehlo.abs"(%q) : ({given}) -> {given}
        %t = stablehlo.uniform_quantize %s : ({given}) -> {total}
        %r = stablehlo.uniform_dequantize %t : ({total}) -> $R"""
    check(body, [np.float32([[0.9, -2.1, 100], [0, -0.4, 1.6]])], np.float32([[1, 2, 31], [0, 0.5, 1.5]]))


@pytest.mark.parametrize(("kind", "mean", "deviation"), [("UNIFORM", 3, 12**-0.5 * 2), ("NORMAL", 2, 4)])
def test_rng(kind, mean, deviation):
    body = f"""%n = stablehlo.constant dense<[20000]> : tensor<1xi64>
        %r = stablehlo.rng %a, %b, %n, distribution = {kind} : ($A, $B, tensor<1xi64>) -> $R"""
    ends = np.float32(2), np.float32(4)
    main = compile_module(function(body, ends, [floats(20000)])).main
    first, second = main(*ends), main(*ends)
    assert (first.mean(), first.std()) == pytest.approx((mean, deviation), abs=0.07 * deviation)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.07


def test_several_devices_are_refused():
    with pytest.raises(MLIRError, match="needs more than one device"):
        check_op("stablehlo.collective_permute", "source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>", [X], X)


_COUNTED = """
    %zero = stablehlo.constant dense<0> : $B
    %r:3 = stablehlo.while(%i = %zero, %x = %a, %n = %b) : $R cond {
      %go = stablehlo.compare LT, %i, %n : ($B, $B) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      %one = stablehlo.constant dense<1> : $B
      %next = stablehlo.add %i, %one : $B
      %two = stablehlo.constant dense<2.0> : $A
      %y = stablehlo.multiply %x, %two : $A
      stablehlo.return %next, %y, %n : $R
    }"""


@pytest.mark.parametrize("count", [-2, 3])
def test_counted_loop(count):
    trips = max(count, 0)
    check(_COUNTED, [X, np.int32(count)], np.int32(trips), X * 2**trips, np.int32(count))


def test_counted_loop_is_one_generic_in_a_for():
    text = lowered(function(_COUNTED, [X, AT[0]], [AT[0], X, AT[0]]), "stablehlo-legalize-to-linalg")
    assert (text.count("scf.for"), text.count("scf.while"), text.count("linalg.generic")) == (1, 0, 1)


def test_simplification_keeps_the_sign_of_zero():
    body = """
        %zero = stablehlo.constant dense<0.0> : tensor<f32>
        %zeros = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<f32>) -> $A
        %t = stablehlo.transpose %a, dims = [1, 0] : ($A) -> tensor<2x1xf32>
        %u = stablehlo.transpose %t, dims = [1, 0] : (tensor<2x1xf32>) -> $A
        %same = stablehlo.subtract %u, %zeros : $A
        %r = stablehlo.add %zeros, %same : $A"""
    x = np.float32([[-0.0, -1]])
    text = lowered(function(body, [x], [x]), "stablehlo-aggressive-simplification")
    assert text.count("stablehlo.") == 2
    assert np.signbit(compile_module(text).main(x)).tolist() == [[False, True]]


def test_signatures_with_quantized_types_and_tokens():
    compiled = compile_module("""
        !q = tensor<2x!quant.uniform<u8:f32, 0.5:3>>
        func.func @quantize(%x: tensor<2xf32>) -> !q {
          %0 = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> !q
          return %0 : !q
        }
        func.func @double(%token: !stablehlo.token, %x: tensor<2xui8>) -> (!stablehlo.token, tensor<2xui8>) {
          %0 = stablehlo.add %x, %x : tensor<2xui8>
          return %token, %0 : !stablehlo.token, tensor<2xui8>
        }""")
    assert compiled.quantize([1, 100]).tolist() == [5, 203]
    assert compiled.double([100, 1]).tolist() == [200, 2]
