import io
import pickle
from pathlib import Path

import pytest

from dialecta.dialects import quant
from dialecta.ir import Context, MLIRError, Module, Type


def test_upstream_s_classes():
    with Context():
        i8, f32 = Type.parse("i8"), Type.parse("f32")
        one = quant.UniformQuantizedType.get(quant.QuantizedType.FLAG_SIGNED, i8, f32, 0.5, 0, -8, 7)
        per_axis = quant.UniformQuantizedPerAxisType.get(0, i8, f32, [2, 0.5], [0, 3], 1, 0, 255)
        blocks = Type.parse("!quant.uniform<u8:f32:{1:4}, {{0.5:200, 2.0}}>")
        assert one == Type.parse("!quant.uniform<i8<-8:7>:f32, 0.5>") and one.is_fixed_point
        assert per_axis == Type.parse("!quant.uniform<u8:f32:1, {2.0, 0.5:3}>") and per_axis.scales == [2, 0.5]
        assert not isinstance(per_axis, quant.UniformQuantizedType)
        assert (blocks.quantized_dimensions, blocks.block_sizes, list(blocks.scales)) == ([1], [4], [0.5, 2])
        for type in (per_axis, blocks, quant.CalibratedQuantizedType.get(f32, -1, 1)):
            assert Type.parse(str(type)) == type == pickle.loads(pickle.dumps(type))
        tensor = one.cast_from_expressed_type(Type.parse("tensor<2xf32>"))
        assert tensor.element_type == one and str(one.cast_to_storage_type(tensor)) == "tensor<2xi8>"
        with pytest.raises(TypeError, match="Invalid cast"):
            one.cast_from_storage_type(f32)


@pytest.mark.parametrize(
    "text",
    [
        "uniform_per_axis<i8:f32:0, {1.0}>",
        "uniform<i8:f32:{0:1}, {{1.0}, 2.0}>",
        "uniform<i8:f32:{0:0}, {1.0}>",
        "calibrated<f32<1.0:0.0>>",
    ],
)
def test_wrong_types_are_refused(text):
    with pytest.raises(MLIRError):
        Type.parse(f"!quant.{text}", Context())


def test_bytecode_keeps_every_kind():
    with Context():
        module, file = Module.parseFile(Path(__file__).with_name("syntax.mlir")), io.BytesIO()
        module.operation.write_bytecode(file)
        assert str(Module.parse(file.getvalue())) == str(module)
