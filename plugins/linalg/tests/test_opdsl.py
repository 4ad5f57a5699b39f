"""Ops that are written in OpDSL compute what their assignments say."""

import subprocess
import sys

import numpy as np
import pytest

from dialecta import ir
from dialecta.dialects import func, linalg
from dialecta.dialects.linalg.opdsl import lang
from dialecta.dialects.linalg.opdsl.lang import F32, BinaryFn, D, S, T, TensorDef, TypeFn, U, linalg_structured_op
from dialecta.execution_engine import compile_module


@linalg_structured_op
def windows(
    image=TensorDef(T, S.W),
    window=TensorDef(T, S.K, index_dims=[D.k]),
    out=TensorDef(U, S.O, output=True),
    combine=lang.BinaryFnAttrDef(default=BinaryFn.add),
    cast=lang.TypeFnAttrDef(default=TypeFn.cast_signed),
    strides=lang.IndexAttrDef(S.STRIDE, default=[1]),
):
    out[D.o] = combine[D.k](cast(U, image[D.o * S.STRIDE + D.k]))


@linalg_structured_op
def matvec(a=TensorDef(T, S.M, S.K), x=TensorDef(T, S.K), y=TensorDef(T, S.M, output=True)):
    lang.domain(D.m, D.k)
    y[D.m] += a[D.m, D.k] * x[D.k] - TypeFn.cast_signed(T, lang.index(D.k))


@linalg_structured_op
def halved(x=TensorDef(F32), out=TensorDef(F32, output=True)):
    out[None] = lang.UnaryFn.abs(x[None]) / TypeFn.cast_signed(F32, lang.const(2))


def run(build, *arrays, **attributes):
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):

            @func.func(*[ir.DenseElementsAttr.get(array).type for array in arrays])
            def main(*values):
                return build(*values[:-1], outs=values[-1:], **attributes)

        assert "linalg.generic" in str(module)
        return compile_module(module).main(*arrays).tolist()


def test_attributes_choose_strides_and_functions():
    arrays = np.int8([1, -2, 3, 4, 5]), np.int8([0, 0]), np.int32([0, 0])
    assert run(windows, *arrays) == [-1, 1]
    assert run(windows, *arrays, strides=[3], combine=BinaryFn.max_signed, cast=TypeFn.cast_unsigned) == [254, 5]


def test_a_definition_with_the_name_of_a_named_op_keeps_its_own_body():
    assert run(matvec, np.int32([[1, 2], [3, 4]]), np.int32([10, 100]), np.int32([0, 1])) == [209, 430]


def test_any_rank():
    assert run(halved, np.float32([[-3, 1]]), np.float32([[0, 0]])) == [[1.5, 0.5]]


def test_a_named_op_as_a_generic():
    assert run(linalg.dot, np.int32([1, 2]), np.int32([3, 4]), np.int32(0), emit_generic=True) == 11


def test_mistakes_are_refused():
    with pytest.raises(ValueError, match="cannot be both 'i32' and 'i8'"):
        run(matvec, np.int32([[1]]), np.int8([1]), np.int32([0]))
    with pytest.raises(TypeError, match="no attribute 'stride'"):
        run(windows, np.int8([1]), np.int8([1]), np.int8([1]), stride=[2])
    with pytest.raises(ValueError, match="never assigns 'out'"):
        linalg_structured_op(lambda out=TensorDef(T, output=True): None)


def test_the_parts_of_an_op_without_building_it():
    with ir.Context():
        module = ir.Module.parse("func.func @f(%a: tensor<2x2xi8>, %x: tensor<2xi8>) { return }")
        a, x = module.body.operations[0].arguments
        (config,) = linalg.LinalgOpConfig.from_linalg_op_def(matvec.op_def)
        parts = linalg.opdsl.lang.emitter.prepare_common_structured_op(config.structured_op, a, x, outs=[x])
        assert parts[4] == [x.type] and str(parts[6][1]) == "affine_map<(d0, d1) -> (d1)>"


def test_classifying_ops():
    with ir.Context():
        module = ir.Module.parse("""
            func.func @f(%a: memref<4x4xf32>, %image: memref<7x7xf32>) {
              linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
              linalg.conv_2d ins(%image, %a : memref<7x7xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
              return
            }""")
        ops = matmul, convolution, _ = list(module.body.operations[0].entry_block)
        assert [linalg.isa_contraction_op(op) for op in ops] == [True, False, False]
        assert [linalg.isa_convolution_op(op) for op in ops] == [False, True, False]
        assert linalg.infer_contraction_dimensions_from_maps(matmul.maps()) == ([], [0], [1], [2])
        assert linalg.infer_convolution_dimensions(convolution).filter_loop == [2, 3]


def test_yaml():
    command = [sys.executable, "-m", "dialecta.dialects.linalg.opdsl.dump_oplib", "--file", __file__]
    text = subprocess.check_output(command, text=True)
    assert text.count("--- !LinalgOpConfig") == 3
    assert "    - affine_map<(d0, d1)[s0, s1, s2, s3] -> (d1 * s3 + d0)>\n" in text
    assert "  iterator_types:\n  - parallel\n  - reduction\n" in text and "scalar_const: '2 : i64'" in text
