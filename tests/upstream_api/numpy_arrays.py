import ml_dtypes
import numpy as np
from prelude import fails, ir, new_context

with new_context(), ir.Location.unknown():
    for dtype in (np.int8, np.uint16, np.int32, np.int64, np.float16, np.float32, np.float64, np.complex64):
        array = np.arange(6).reshape(2, 3).astype(dtype)
        element = {"type": ir.ComplexType.get(ir.F32Type.get())} if dtype is np.complex64 else {}
        attribute = ir.DenseElementsAttr.get(array, **element)
        print(attribute, len(attribute), attribute.is_splat)
        if not element:
            print(np.array(attribute).tolist(), np.array(attribute).dtype)
    print(ir.DenseElementsAttr.get(np.array([1, 200], np.uint8), signless=False))
    print(ir.DenseElementsAttr.get(np.array([True, False, True])))
    print(ir.DenseElementsAttr.get(np.array(3.5, np.float32)))
    print(ir.DenseElementsAttr.get(np.array([1.5, 2], ml_dtypes.bfloat16).view(np.uint16), type=ir.BF16Type.get()))
    print(ir.DenseElementsAttr.get(np.arange(4, dtype=np.int32), shape=[2, 2]))
    print(ir.DenseElementsAttr.get(np.arange(2, dtype=np.int64), type=ir.VectorType.get([2], ir.IndexType.get())))
    fails(lambda: ir.DenseElementsAttr.get(np.arange(3, dtype=np.int32), shape=[2, 2]))

    i32 = ir.IntegerType.get_signless(32)
    splat = ir.DenseElementsAttr.get_splat(ir.RankedTensorType.get([2, 2], i32), ir.IntegerAttr.get(i32, 7))
    print(splat, splat.is_splat, repr(splat.get_splat_value()), np.array(splat).tolist())
    fails(lambda: ir.DenseElementsAttr.get_splat(i32, ir.IntegerAttr.get(i32, 7)))
    print(ir.DenseElementsAttr.get([ir.IntegerAttr.get(i32, 1), ir.IntegerAttr.get(i32, 2)]))
    integers, floats = (
        ir.Attribute.parse("dense<[1, -2]> : tensor<2xi8>"),
        ir.Attribute.parse("dense<[0.5, 1.0]> : vector<2xf32>"),
    )
    print(repr(integers), list(integers), repr(floats), floats[0])
    fails(lambda: integers[2], with_message=True)

    module = ir.Module.create()
    weights = np.array([1, 2], np.int32)
    module.operation.attributes["my.weights"] = ir.DenseResourceElementsAttr.get_from_buffer(
        memoryview(weights), "weights", ir.RankedTensorType.get([2], i32)
    )
    print(module)
