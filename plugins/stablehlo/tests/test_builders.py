import pytest

from dialecta.dialects import chlo, quant, sdy, stablehlo
from dialecta.ir import Context, FunctionType, InsertionPoint, Location, Module, Type, TypeAttr


def tensor(text):
    return Type.parse(f"tensor<{text}>")


@pytest.fixture
def values():
    """Makes arguments of the given types for a function, which must verify and round-trip at the end."""
    with Context(), Location.unknown():
        module = Module.parse("func.func @f() { return }")
        function = module.body.operations[0]
        block = function.entry_block

        def add_arguments(*texts):
            arguments = [block.add_argument(tensor(text)) for text in texts]
            function.attributes["function_type"] = TypeAttr.get(FunctionType.get(block.arguments.types, []))
            return arguments

        with InsertionPoint.at_block_begin(block):
            yield add_arguments
        assert module.operation.verify()
        assert str(Module.parse(str(module))) == str(module)


def test_elementwise_types_are_inferred(values):
    x, y = values("?x4xf32", "2x?xf32")
    assert stablehlo.add(x, y).type == tensor("2x4xf32")
    assert stablehlo.abs(stablehlo.complex(x, x)).type == x.type
    less = stablehlo.compare(x, x, stablehlo.ComparisonDirectionAttr.get("LT"), compare_type="FLOAT")
    assert less.type == tensor("?x4xi1")
    assert stablehlo.ComparisonTypeAttr(less.owner.compare_type).value == "FLOAT"
    assert stablehlo.select(less, x, x).type == x.type


def test_shapes_are_inferred(values):
    m, zero, rows = values("4x6xf32", "f32", "3x1xi32")
    assert stablehlo.transpose(m, [1, 0]).type == tensor("6x4xf32")
    assert stablehlo.slice(m, [0, 1], [4, 6], [1, 2]).type == tensor("4x3xf32")
    assert stablehlo.pad(m, zero, [1, 0], [0, -1], [1, 0]).type == tensor("8x5xf32")
    assert stablehlo.concatenate([m, m], 1).type == tensor("4x12xf32")
    assert stablehlo.fft(m, "RFFT", [6]).type == tensor("4x4xcomplex<f32>")
    assert stablehlo.all_to_all([m], 0, 1, 2, [[0, 1]]).type == tensor("2x12xf32")
    numbers = stablehlo.GatherDimensionNumbers.get([1], [0], [], [], [0], 1)
    assert stablehlo.gather(m, rows, numbers, [1, 5]).type == tensor("3x5xf32")
    assert [result.type for result in chlo.top_k(m, 2)] == [tensor("4x2xf32"), tensor("4x2xi32")]
    assert chlo.broadcast_multiply(zero, m).type == m.type


def test_bounds_are_carried(values):
    m, size = values("4x6xf32", "i32")
    bounded = stablehlo.transpose(stablehlo.set_dimension_size(m, size, 0), [1, 0])
    assert stablehlo.concatenate([bounded, bounded], 1).type == tensor("6x?xf32, #stablehlo.bounds<?, 8>")


def test_scales_follow_their_dimension(values):
    (x,) = values("2x3xf32")
    rows = quant.qcast(tensor("2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>"), x)
    assert stablehlo.transpose(rows, [1, 0]).type == tensor("3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>")


def test_operands_that_do_not_fit_are_refused(values):
    x, y = values("4xf32", "3xf32")
    with pytest.raises(ValueError, match="requires compatible types"):
        stablehlo.add(x, y)


def test_a_reduction_is_filled_in_after_it_is_built(values):
    m, zero = values("4x6xf32", "f32")
    op = stablehlo.ReduceOp([tensor("4xf32")], [m], [zero], [1])
    block = op.body.blocks.append(zero.type, zero.type)
    with InsertionPoint(block):
        stablehlo.return_([stablehlo.maximum(*block.arguments)])
    assert op.applied_op_name() == "stablehlo.maximum"
    assert op.result.type == tensor("4xf32")

    # The short form has no room for this.
    block.operations[0].attributes["note"] = op.dimensions
    assert "reducer(" in str(op)
    assert "note = array<i64: 1>" in str(op)


def test_python_values_become_attributes(values):
    x, w = values("1x8x2xf32", "3x2x5xf32")
    layouts = stablehlo.ConvDimensionNumbers.get(0, 2, [1], 1, 2, [0], 0, 2, [1])
    op = stablehlo.ConvolutionOp(
        tensor("1x4x5xf32"), x, w, layouts, 1, 1, window_strides=[2], padding=[[1, 0]], precision_config=["HIGH"] * 2
    )
    assert "[b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 0]]}" in str(op)
    call = stablehlo.CustomCallOp([], [x], "f", operand_layouts=[[2, 1, 0]], result_layouts=[], backend_config="a")
    assert "operand_layouts = [dense<[2, 1, 0]> : tensor<3xindex>]" in str(call)
    assert call.api_version.value == 1
    assert stablehlo.ChannelHandle.get(handle=3, type=1).channel_type == 1


def test_shardings(values):
    (x,) = values("4x4xf32")
    mesh = sdy.MeshAttr.get([sdy.MeshAxisAttr.get("x", 2)])
    dimensions = [
        sdy.DimensionShardingAttr.get([sdy.AxisRefAttr.get("x")], True),
        sdy.DimensionShardingAttr.get([], False),
    ]
    op = sdy.ShardingConstraintOp(x, sdy.TensorShardingAttr.get(mesh, dimensions))
    assert '<mesh<["x"=2]>, [{"x"}, {?}]>' in str(op)
    assert str(sdy.TensorShardingAttr.get("mesh", []).mesh_or_ref) == "@mesh"
    assert list(sdy.ManualAxesAttr.get(["x", "y"])) == ["x", "y"]


def test_the_short_form_of_a_reduction_shares_its_location():
    module = Module.parse(
        """
        func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
          stablehlo.reduce(%v init: %f) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32> loc(#sum)
          return
        }
        #sum = loc("sum")
        """,
        Context(),
    )
    (op,) = module.operation.walk(op_class=stablehlo.ReduceOp)
    block = op.body.entry
    assert {str(item.location) for item in (*block.arguments, *block.operations)} == {'loc("sum")'}


def test_boolean_data_has_a_byte_for_each_element_as_in_jaxlib():
    data = f'dense<"0x{"0100" * 64}"> : tensor<128xi1>'
    packed = f'dense<"0x{"55" * 16}"> : tensor<128xi1>'
    text = str(Module.parse(f"module attributes {{a.b = {data}}} {{ %0 = stablehlo.constant {packed} }}", Context()))
    assert f"a.b = {packed}" in text
    assert f"stablehlo.constant {data}" in text
