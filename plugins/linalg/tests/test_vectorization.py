"""Programs compute what NumPy does, before and after they are vectorized. What cannot be vectorized stays as it is."""

import random
import re

import numpy as np
import pytest

from dialect_shaping.vectorization import VectorizableOpInterface, VectorOptions, vectorize
from dialect_vector.whole_transfers import dims_for, read_whole, write_whole
from dialecta.dialects import arith, ext, transform
from dialecta.dialects.transform import structured
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, InsertionPoint, Location, MLIRError, Module, Type
from dialecta.passmanager import PassManager
from dialecta.rewrite import NoMatchError

CHILDREN = """%f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize_children_and_apply_patterns %f {OPTIONS} : (!transform.any_op) -> !transform.any_op"""


def children(options="vectorize_nd_extract, vectorize_padding"):
    return CHILDREN.replace("OPTIONS", options)


def directly(sizes=None, options="vectorize_nd_extract"):
    listed = f"vector_sizes {sizes}" if sizes else ""
    return f"""%op = transform.structured.match attributes {{target}} in %root : (!transform.any_op) -> !transform.any_op
        transform.structured.vectorize %op {listed} {{{options}}} : !transform.any_op"""


def with_script(payload, script):
    return Module.parse(f"""{payload}
        module attributes {{transform.with_named_sequence}} {{
          transform.named_sequence @__transform_main(%root: !transform.any_op) {{\n{script}\ntransform.yield }} }}""")


def interpret(module):
    PassManager.parse("builtin.module(transform-interpreter)").run(module.operation)
    module.body.operations[-1].erase()
    return module


def function(arrays, body, dynamic=""):
    """`%a`, `%b`, ... are the arrays, `!a` is the type of `%a`, and `%r` is like the last. `dynamic` lists some letters."""
    names = "abcdef"[: len(arrays)]
    text = f"""func.func @f({", ".join(f"%{name}: !{name}" for name in names)}) -> !{names[-1]} {{
        %five = arith.constant 5 : i32\n{body}\nreturn %r : !{names[-1]} }}"""

    def type_of(match):
        array = arrays[names.index(match[1])]
        sizes = ["?" if match[1] in dynamic else size for size in array.shape]
        return f"tensor<{''.join(f'{size}x' for size in sizes)}{'f32' if array.dtype.kind == 'f' else f'i{8 * array.itemsize}'}>"

    return re.sub(r"!([a-f])\b", type_of, text)


def generic(maps, body, element="i32", first="a"):
    """`maps` is like "i,j;j->i". A loop that the output lacks is a reduction. The body's arguments are %x0, %x1, ..."""
    words, loops = re.split(";|->", maps.removeprefix("->")), sorted(set(re.findall("[a-z]", maps)))
    results = ", ".join(f"affine_map<({', '.join(loops)}) -> ({word})>" for word in words)
    kinds = ", ".join('"parallel"' if loop in words[-1] else '"reduction"' for loop in loops)
    *inputs, output = [chr(ord(first) + number) for number in range(len(words))]
    ins = f"ins({', '.join('%' + x for x in inputs)} : {', '.join('!' + x for x in inputs)})" if inputs else ""
    arguments = ", ".join(f"%x{number}: {element}" for number in range(len(words)))
    return f"""%r = linalg.generic {{indexing_maps = [{results}], iterator_types = [{kinds}], target}}
        {ins} outs(%{output} : !{output}) {{ ^bb0({arguments}):\n{body}\nlinalg.yield %y : {element} }} -> !{output}"""


def arrays_of(*shapes, dtype=np.int32):
    rng = np.random.default_rng(len(shapes))
    return [rng.integers(1, 20, shape).astype(dtype) for shape in shapes]


def check(arrays, body, script, expected, dynamic=""):
    """Gives the text of the vectorized program."""
    with Context():
        payload = function(arrays, body, dynamic)
        after = interpret(with_script(payload, script))
        text = str(after)
        assert "vector." in text and not re.search(r"linalg\.|tensor\.(pad|insert_slice)", text)
        for module in (Module.parse(payload), after):
            np.testing.assert_array_equal(compile_module(module).f(*arrays), expected)
    return text


COMBINERS = {"addi": np.add, "muli": np.multiply, "maxsi": np.maximum, "minui": np.minimum, "xori": np.bitwise_xor}


@pytest.mark.parametrize("seed", range(15))
def test_random_generics(seed):
    """Inputs are permuted and broadcast. A division and the reduction both meet the spare lanes."""
    rng = random.Random(seed)
    sizes = {loop: rng.randint(1, 3) for loop in "ijk"[: rng.randint(1, 3)]}
    words = [rng.sample(list(sizes), count) for count in (len(sizes), *[rng.randint(0, len(sizes)) for _ in "bc"])]
    a, b, c = arrays = arrays_of(*[[sizes[loop] for loop in word] for word in words])
    combiner, indexed = rng.choice(list(COMBINERS)), rng.randrange(len(sizes))
    body = f"""%n = linalg.index {indexed} : index
        %m = affine.apply affine_map<(n) -> (n * 3 + n floordiv 2)>(%n)
        %w = arith.index_cast %m : index to i32
        %q = arith.divsi %x0, %x1 : i32
        %t = arith.addi %q, %w : i32
        %y = arith.{combiner} %x2, %t : i32"""
    expected = c.copy()
    for point in np.ndindex(*sizes.values()):
        at = [tuple(point["ijk".index(loop)] for loop in word) for word in words]
        term = a[at[0]] // b[at[1]] + np.int32(point[indexed] * 3 + point[indexed] // 2)
        expected[at[2]] = COMBINERS[combiner](expected[at[2]], term)
    padded = [size + rng.randint(0, 2) for size in sizes.values()]
    script, dynamic = [(children(), ""), (directly(padded), ""), (directly(padded), "abc")][seed % 3]
    check(arrays, generic("{};{}->{}".format(*map(",".join, words)), body), script, expected, dynamic)


@pytest.mark.parametrize("script", [children(), directly([4, 4])])
def test_a_term_that_never_varies_counts_for_each_iteration(script):
    arrays = arrays_of([2, 3], [2])
    check(arrays, generic("i,j->i", "%y = arith.addi %five, %x1 : i32"), script, arrays[1] + 15)


@pytest.mark.parametrize(
    ("row", "column", "wanted"),
    [
        ("1", "j + 2", "read"),
        ("i + 1", "2", "read"),
        ("1", "j + j", "gather"),
        ("1", "6 - j", "gather"),
        ("j", "j", "gather"),
        ("j", "0", "gather"),
        ("0", "j floordiv 2", "gather"),
    ],
)
@pytest.mark.parametrize("sizes", [None, [1, 4]])
def test_extraction(row, column, wanted, sizes):
    table, _ = arrays = arrays_of([3, 7], [1, 3])
    body = f"""%i = linalg.index 0 : index\n%j = linalg.index 1 : index
        %row = affine.apply affine_map<(i, j) -> ({row})>(%i, %j)
        %column = affine.apply affine_map<(i, j) -> ({column})>(%i, %j)
        %y = tensor.extract %a[%row, %column] : !a"""
    expected = [[table[eval(f"{row}, {column}".replace("floordiv", "//"), {"i": 0, "j": j})] for j in range(3)]]
    text = check(arrays, generic("->i,j", body, first="b"), directly(sizes), expected)
    assert ("vector.gather" in text) == (wanted == "gather")


@pytest.mark.parametrize("sizes", [None, [4]])
def test_a_gather_from_a_slice(sizes):
    table, _ = arrays = arrays_of([5, 7], [3])
    body = "%i = linalg.index 0 : index\n%y = tensor.extract %s[%i, %i] : tensor<3x3xi32>"
    sliced = "%s = tensor.extract_slice %a[1, 2] [3, 3] [1, 1] : !a to tensor<3x3xi32>\n"
    check(arrays, sliced + generic("->i", body, first="b"), directly(sizes), table[1:4, 2:5].diagonal())


@pytest.mark.parametrize(("cast", "view"), [("cast_signed", np.int8), ("cast_unsigned", np.uint8)])
@pytest.mark.parametrize("dynamic", ["", "abc"])
def test_named_contraction(cast, view, dynamic):
    a, b, c = arrays = [-x for x in arrays_of([3, 2], [2, 3], dtype=np.int8)] + arrays_of([3, 3])
    body = f"%r = linalg.matmul {{target, cast = #linalg.type_fn<{cast}>}} ins(%a, %b : !a, !b) outs(%c : !c) -> !c"
    expected = c + a.view(view).astype(np.int32) @ b.view(view).astype(np.int32)
    script = directly([4, 4, 4] if dynamic else None, "create_named_contraction")
    assert "vector.contract" in check(arrays, body, script, expected, dynamic)


@pytest.mark.parametrize(
    ("name", "formula", "options"),
    [
        ("conv_1d_nwc_wcf", "nWc,wcf->nWf", ""),
        ("conv_1d_ncw_fcw", "ncW,fcw->nfW", ""),
        ("depthwise_conv_1d_nwc_wc", "nWc,wc->nWc", ""),
        ("depthwise_conv_1d_nwc_wc", "nWc,wc->nWc", "flatten_1d_depthwise_conv"),
        ("depthwise_conv_1d_ncw_cw", "ncW,cw->ncW", ""),
        ("pooling_ncw_sum", "ncW,w->ncW", ""),
    ],
)
@pytest.mark.parametrize(("stride", "dilation", "dtype"), [(1, 2, np.float32), (2, 1, np.int32)])
def test_convolutions(name, formula, options, stride, dilation, dtype):
    words, sizes = re.split(",|->", formula), {"n": 2, "W": 3, "c": 2, "f": 3, "w": 2}
    shapes = [[sizes[loop] for loop in word] for word in words]
    shapes[0][words[0].index("W")] = 7
    image, kernel, old = arrays = arrays_of(*shapes, dtype=dtype)
    windows = image.take(np.arange(3)[:, None] * stride + np.arange(2) * dilation, words[0].index("W"))
    weights = np.ones_like(kernel) if "pooling" in name else kernel
    body = f"""%r = linalg.{name} {{strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}> : tensor<1xi64>}}
        ins(%a, %b : !a, !b) outs(%c : !c) -> !c"""
    check(arrays, body, children(options), old + np.einsum(formula.replace("W", "Ww", 1), windows, weights))


def test_a_convolution_keeps_all_of_its_body():
    image, kernel, old = arrays = arrays_of([6], [3], [4])
    body = "%p = arith.muli %x0, %x1 : i32\n%q = arith.subi %p, %five : i32\n%y = arith.addi %x2, %q : i32"
    check(arrays, generic("i+j;j->i", body), directly(), old + np.correlate(image, kernel) - 15)


def test_a_convolution_of_dynamic_width():
    image, kernel, old = arrays = arrays_of([5], [3], [3], dtype=np.float32)
    body = "%r = linalg.conv_1d {target} ins(%a, %b : !a, !b) outs(%c : !c) -> !c"
    check(arrays, body, directly([4, 3]), old + np.correlate(image, kernel), "ac")


LAYOUT = "outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, 2]"


@pytest.mark.parametrize(("sizes", "dynamic"), [(None, ""), ([3, 2, 3, 2], ""), ([2, 3, 3, 2], "plain")])
def test_pack_and_unpack(sizes, dynamic):
    plain, tiled = arrays_of([5, 3], [2, 2, 3, 2])
    packed = np.pad(plain, [(0, 1), (0, 1)], constant_values=5).reshape(2, 3, 2, 2).transpose(2, 0, 1, 3)
    pack = f"%r = linalg.pack %a padding_value(%five : i32) {LAYOUT} into %b {{target}} : !a -> !b"
    check([plain, tiled], pack, directly(sizes), packed, dynamic and "a")
    unpack = f"%r = linalg.unpack %a {LAYOUT} into %b {{target}} : !a -> !b"
    check([packed.copy(), plain * 0], unpack, directly(sizes), plain, dynamic and "b")


def pad(low, high):
    return f"""%r = tensor.pad %a low{low} high{high} {{ ^bb0(%i: index, %j: index):
        tensor.yield %five : i32 }} {{target}} : !a to !b"""


@pytest.mark.parametrize(("low", "script"), [([0, 0], directly([4, 8])), ([0, 0], children()), ([1, 2], children())])
@pytest.mark.parametrize("dynamic", ["", "a"])
def test_pad(low, script, dynamic):
    arrays = arrays_of([2, 3], [3 + low[0], 5 + low[1]])
    expected = np.pad(arrays[0], list(zip(low, [1, 2], strict=True)), constant_values=5)
    check(arrays, pad(low, [1, 2]), script, expected, dynamic)


READ_ROW = """%v = vector.transfer_read %p[%c3, %c0], %zero {in_bounds = [true]} : tensor<4x4xi32>, vector<4xi32>
    %r = vector.transfer_write %v, %b[%c0, %c0] : vector<4xi32>, !b"""
READ_ALL = """%v = vector.transfer_read %p[%c0, %c0], %zero : tensor<4x4xi32>, vector<4x4xi32>
    %r = vector.transfer_write %v, %b[%c0, %c0] : vector<4x4xi32>, !b"""
WRITE_AND_TRIM = """%v = arith.constant dense<9> : vector<4xi32>
    %w = vector.transfer_write %v, %p[%c0, %c0] : vector<4xi32>, tensor<4x4xi32>
    %s = tensor.extract_slice %w[0, 0] [2, 3] [1, 1] : tensor<4x4xi32> to !a
    %r = tensor.insert_slice %s into %b[0, 0] [2, 3] [1, 1] : !a into !b"""
INSERT = "%r = tensor.insert_slice %p into %b[1, 2] [4, 4] [1, 1] : tensor<4x4xi32> into !b"


@pytest.mark.parametrize(
    ("use", "rows", "stays"),
    [
        (READ_ALL, 2, False),
        (READ_ROW, 2, True),
        (READ_ROW, 4, False),
        (WRITE_AND_TRIM, 2, True),
        (INSERT, 2, False),
        (WRITE_AND_TRIM.replace("vector<4x", "vector<3x4x"), 2, False),
    ],
)
def test_pads_fold_into_transfers_that_run_along_the_padding(use, rows, stays):
    arrays = arrays_of([rows, 3], [5, 6])
    padded = pad([0, 0], [4 - rows, 1]).replace("%r", "%p").replace("!b", "tensor<4x4xi32>")
    constants = "%c0 = arith.constant 0 : index\n%c3 = arith.constant 3 : index\n%zero = arith.constant 0 : i32"
    script = """%f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.apply_patterns to %f { transform.apply_patterns.linalg.pad_vectorization } : !transform.any_op"""
    with Context():
        payload = function(arrays, f"{constants}\n{padded}\n{use}")
        after = interpret(with_script(payload, script))
        assert ("tensor.pad" in str(after)) == stays
        np.testing.assert_array_equal(*[compile_module(module).f(*arrays) for module in (Module.parse(payload), after)])


@pytest.mark.parametrize(("sizes", "dynamic"), [(None, ""), ([4, 4], ""), ([4, 4], "b")])
def test_an_insertion_leaves_the_rest(sizes, dynamic):
    part, whole = arrays = arrays_of([2, 3], [5, 2, 6])
    expected = whole.copy()
    expected[1:3, 1, 2:5] = part
    body = "%r = tensor.insert_slice %a into %b[1, 1, 2] [2, 1, 3] [1, 1, 1] {target} : !a into !b"
    check(arrays, body, directly(sizes), expected, dynamic)


@pytest.mark.parametrize(
    ("shapes", "body", "script", "reason"),
    [
        ([[4], [4]], generic("i->i", "%y = arith.addi %x0, %x1 : i32"), directly([2]), "less than the size 4"),
        ([[4], [4]], generic("i->i", "%y = arith.addi %x0, %x1 : i32"), directly([4, 4]), "expected 1 vector sizes"),
        ([[4], []], generic("i->", "%y = arith.subi %x0, %x1 : i32"), directly(), "not accumulated by one op"),
        ([[4], [4]], generic("i->i", "%y = func.call @g(%x0) : (i32) -> i32"), directly(), "'func.call' in the body"),
        ([[8], [4]], generic("i*2->i", "%y = arith.addi %x0, %x1 : i32"), directly(), "expected maps that permute"),
        ([[2, 2], [3, 3]], pad([1, 0], [0, 1]), directly(), "no low padding"),
        (
            [[6, 4], [2, 2, 3, 2]],
            f"%r = linalg.pack %a {LAYOUT} into %b {{target}} : !a -> !b",
            directly([2, 2, 4, 2]),
            "not known to be the size of its tile",
        ),
    ],
)
def test_refusals_change_nothing(shapes, body, script, reason):
    with Context():
        module = with_script("func.func private @g(i32) -> i32\n" + function(arrays_of(*shapes), body), script)
        before = str(module)
        with pytest.raises(MLIRError, match=reason):
            interpret(module)
        assert str(module) == before


def test_a_scalable_reduction_is_masked_though_its_size_is_static():
    with Context():
        payload = function(arrays_of([4], []), generic("i->", "%y = arith.addi %x0, %x1 : i32"))
        assert re.search(
            r"vector.mask .* vector.multi_reduction", str(interpret(with_script(payload, directly([[4]]))))
        )


class Toy(ext.Dialect, name="vectorized_toy"): ...


class TwiceOp(ext.Operation, VectorizableOpInterface, dialect=Toy, name="twice"):
    source: ext.Operand[Type]
    result: ext.Result[Type]

    def build_vectorized(self, options):
        type = self.source.type
        lanes = read_whole(self.source, dims_for(type.shape, options), arith.constant(type.element_type, 0))
        return write_whole(arith.addi(lanes, lanes), self.source)


@pytest.mark.parametrize("script", [children(), directly([8])])
def test_the_op_of_a_stranger(script):
    (array,) = arrays = arrays_of([5])
    with Context():
        Toy.load()
        module = with_script(function(arrays, '%r = "vectorized_toy.twice"(%a) {target} : (!a) -> !a'), script)
        np.testing.assert_array_equal(compile_module(interpret(module)).f(array), array * 2)


def test_from_python():
    with Context():
        module = Module.parse(function(arrays_of([3], [3]), generic("i->i", "%y = arith.addi %x0, %x1 : i32"), "ab"))
        op = module.body.operations[0].regions[0].blocks[0].operations[1]
        with pytest.raises(NoMatchError, match="a dynamic shape needs vector sizes"):
            vectorize(op)
        vectorize(op, VectorOptions([4], assume_dynamic_sizes_match=True))
        assert "vector<4xi32>" in str(module) and "mask" not in str(module)


def test_builders():
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body):
            script = transform.SequenceOp(transform.FailurePropagationMode.Propagate, [], transform.AnyOpType.get())
        with InsertionPoint(script.body):
            size = structured.MatchOp.match_op_names(script.bodyTarget, ["arith.constant"])
            done = structured.VectorizeChildrenAndApplyPatternsOp(script.bodyTarget, vectorize_padding=True)
            done = structured.structured_hoist_redundant_vector_transfers(transform.AnyOpType.get(), done)
            structured.VectorizeOp(done, [16, [size], [8]], vectorize_nd_extract=True)
            transform.YieldOp()
        text = str(module)
        assert "vector_sizes [16, [%0], [8]] {vectorize_nd_extract} : !transform.any_op, !transform.any_op" in text
        assert str(Module.parse(text)) == text
