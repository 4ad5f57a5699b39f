from dialecta.dialects import arith, bufferization
from dialecta.ir import Context, InsertionPoint, IntegerType, Location, Module, Type


def test_builders():
    with Context(), Location.unknown():
        module, type = Module.create(), Type.parse("tensor<2xf32>")
        with InsertionPoint(module.body):
            tensor = bufferization.alloc_tensor(type, [])
            buffer = bufferization.to_buffer(Type.parse("memref<2xf32>"), tensor)
            copy = bufferization.materialize_in_destination(type, tensor, bufferization.to_tensor(type, buffer))
            bufferization.materialize_in_destination(None, copy, buffer, writable=True)
            kept = bufferization.dealloc([buffer], [arith.constant(IntegerType.get_signless(1), 1)], [buffer])
        assert module.operation.verify()
        assert str(kept.type) == "i1"
        assert "in writable %1 : (tensor<2xf32>, memref<2xf32>) -> ()" in str(module)
