import pytest

from dialecta.dialects import arith, func, linalg
from dialecta.ir import AffineMap, Attribute, Context, F32Type, InsertionPoint, Location, Module, Type
from dialecta.passmanager import PassManager


@pytest.fixture
def module():
    with Context(), Location.unknown():
        made = Module.create()
        with InsertionPoint(made.body):
            yield made


def function_of(*types):
    return func.FuncOp.from_py_func(*map(Type.parse, types))


def verified(module):
    module.operation.verify()
    return str(module)


def test_named_ops(module):
    @function_of("tensor<4x4xf32>", "tensor<4x4xi8>")
    def f(a, b):
        zeros = linalg.fill(arith.constant(F32Type.get(), 0.0), outs=[a])
        product = linalg.matmul(a, b, outs=[zeros], cast=linalg.TypeFn.cast_unsigned)
        return linalg.elementwise(linalg.exp(product, outs=[a]), a, outs=[a], kind=linalg.ElementwiseKind.max_signed)

    text = verified(module)
    assert "linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1" in text
    assert "linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%2, %arg0" in text
    assert "arith.uitofp" in module.operation.get_asm(print_generic_op_form=True)


def test_strides(module):
    @function_of("memref<?x?x?xf32>")
    def f(buffer):
        op = linalg.conv_1d_nwc_wcf(buffer, buffer, outs=[buffer], strides=[2])
        assert isinstance(op, linalg.Conv1DNwcWcfOp)
        assert "d1 * 2 + d3" in str(linalg.get_indexing_maps(op))

    assert "{strides = dense<2> : tensor<1xi64>}" in verified(module)


def test_class_and_region(module):
    @function_of("tensor<4xf32>")
    def f(a):
        op = linalg.NegFOp([a.type], [a], [a])
        linalg.fill_builtin_region(op.operation)
        return op

    assert "linalg.negf ins(%arg0" in verified(module)


def test_a_body_that_cannot_be_built_leaves_nothing(module):
    @function_of("tensor<4xi32>")
    def f(a):
        with pytest.raises(ValueError, match=r"cannot build 'linalg\.exp': unsupported non numeric type"):
            linalg.exp(a, outs=[a])
        with pytest.raises(ValueError, match="expected 3 operands, but got 2"):
            linalg.add(a, outs=[a])

    assert "linalg" not in verified(module)


def test_ops_with_bodies(module):
    @function_of("tensor<4x4xf32>", "tensor<4xf32>")
    def f(a, v):
        @linalg.generic([a], [a], [AffineMap.get_identity(2)] * 2, [linalg.IteratorType.parallel, "parallel"])
        def doubled(x, _):
            linalg.index(1)
            return arith.addf(x, x)

        @linalg.map([a.type], [doubled], a)
        def negated(x, _):
            return arith.negf(x)

        @linalg.reduce([v.type], [negated], [v], [0])
        def total(x, so_far):
            return arith.addf(so_far, x)

        return linalg.transpose(linalg.broadcast(total, outs=[a], dimensions=[0]), outs=[a], permutation=[1, 0])

    text = verified(module)
    for expected in ('["parallel", "parallel"]', "linalg.map { arith.negf }", "linalg.reduce { arith.addf }"):
        assert expected in text
    assert "%transposed = linalg.transpose ins(%broadcasted" in text


def test_pack_and_unpack(module):
    @function_of("tensor<5xf32>", "tensor<?x?xf32>", "index", "f32")
    def f(a, tiles, size, padding):
        return linalg.unpack(linalg.pack(a, tiles, [0], [size], padding_value=padding), a, [0], [size])

    assert "padding_value(%arg3 : f32) inner_dims_pos = [0] inner_tiles = [%arg2]" in verified(module)


def test_a_schedule(module):
    transform = pytest.importorskip("dialecta.dialects.transform")
    from dialecta.dialects.transform import structured

    @function_of("memref<8x8xf32>")
    def f(a):
        linalg.matmul(a, a, outs=[a])

    module.operation.attributes["transform.with_named_sequence"] = Attribute.parse("unit")
    sequence = transform.NamedSequenceOp("__transform_main", [transform.AnyOpType.get()], [])
    with InsertionPoint(sequence.body):
        matmul = structured.MatchOp.match_op_names(sequence.bodyTarget, "linalg.matmul")
        tiled = structured.TileUsingForOp(matmul, sizes=[4, 0, 2], interchange=[2, 0, 1])
        structured.InterchangeOp(structured.GeneralizeOp(tiled.tiled_linalg_op), iterator_interchange=[2, 0, 1])
        transform.YieldOp()
    assert len(tiled.loops) == 2
    PassManager.parse("builtin.module(transform-interpreter)").run(module.operation)
    text = verified(module)
    assert text.index("step %c2") < text.index("step %c4") < text.index('["reduction", "parallel", "parallel"]')
