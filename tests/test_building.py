"""Builders do what was meant with what they are given, or refuse it."""

import enum

import ml_dtypes
import numpy
import pytest

from dialect_arith import AddFOp, AddIOp, CmpFPredicate, CmpIOp, FastMathFlagsAttr
from dialect_llvm import FastmathFlags, ICmpPredicate
from dialect_memref import AllocOp
from dialect_scf import ExecuteRegionOp, IndexSwitchOp
from dialect_vector import ReductionOp
from dialecta.ir import Attribute, Block, DenseElementsAttr, DenseResourceElementsAttr, Module, Type

pytestmark = pytest.mark.usefixtures("context")

DTYPES = {
    "bool": "i1",
    **{f"int{width}": f"si{width}" for width in (2, 4, 8, 16, 32, 64)},
    **{f"uint{width}": f"ui{width}" for width in (2, 4, 8, 16, 32, 64)},
    **{f"float{width}": f"f{width}" for width in (16, 32, 64)},
    "bfloat16": "bf16",
    "float8_e5m2": "f8E5M2",
    "float4_e2m1fn": "f4E2M1FN",
    "complex64": "complex<f32>",
    "complex128": "complex<f64>",
}


def array(items, dtype):
    return numpy.array(items).astype(getattr(ml_dtypes, dtype, dtype))


@pytest.mark.parametrize(("dtype", "spelling"), DTYPES.items())
def test_an_array_comes_back_from_any_layout(dtype, spelling):
    plain = array([[1, 0, -1], [0, -2, 1]], dtype)
    layouts = [plain, plain.T, plain[::-1, ::2], numpy.broadcast_to(plain[0], (2, 3)), plain[:0], plain[0, 2]]
    if not hasattr(ml_dtypes, dtype):
        layouts.append(plain.astype(plain.dtype.newbyteorder()))
    for given in layouts:
        attribute = DenseElementsAttr.get(given, signless=False)
        assert str(attribute.type.element_type) == spelling
        assert attribute is DenseElementsAttr.get(given, type=attribute.type) is Attribute.parse(str(attribute))
        back = numpy.asarray(attribute)
        assert (back.dtype, back.shape, back.tolist()) == (plain.dtype, given.shape, given.tolist())


@pytest.mark.parametrize(
    ("given", "type", "expected"),
    [
        (array([2, 0], "uint8").view(bool), "i1", "dense<[true, false]> : tensor<2xi1>"),
        (array([2, 1], "uint8").view(bool), "i1", "dense<true> : tensor<2xi1>"),
        (numpy.packbits([1, 0, 1], bitorder="little"), "tensor<3xi1>", "dense<[true, false, true]> : tensor<3xi1>"),
        (array([True], "bool"), "tensor<3xi1>", "dense<true> : tensor<3xi1>"),
        (array([-2, 14], "int8"), "i4", "dense<-2> : tensor<2xi4>"),
        (array([-2, 5], "int16"), "i12", "dense<[-2, 5]> : tensor<2xi12>"),
        (array([-2, 5], "int4"), "i4", "dense<[-2, 5]> : tensor<2xi4>"),
        (array([0x3F80, 0], "uint16"), "bf16", "dense<[1.0, 0.0]> : tensor<2xbf16>"),
        (array([7], "int64"), "tensor<3xindex>", "dense<7> : tensor<3xindex>"),
        (array([7, 8], "datetime64[s]"), "i64", "dense<[7, 8]> : tensor<2xi64>"),
        (array([1, 2], "float32"), "tensor<complex<f32>>", "dense<(1.0, 2.0)> : tensor<complex<f32>>"),
        (b"\1\0\2\0", "tensor<2xi16>", "dense<[1, 2]> : tensor<2xi16>"),
        (b"\1\0", "tensor<2xi16>", "dense<1> : tensor<2xi16>"),
    ],
)
def test_a_requested_type(given, type, expected):
    assert DenseElementsAttr.get(given, type=Type.parse(type)) is Attribute.parse(expected)


@pytest.mark.parametrize(
    ("given", "type"),
    [
        (array([3, 4], "int32"), "i64"),
        (array([3, 4], "uint8"), "i16"),
        (array([3], "int64"), "tensor<2xi32>"),
        (array([3, 4], "int32"), "f32"),
        (array([3, 4], "float32"), "i32"),
        (array([3, 4], "float32"), "complex<f32>"),
        (array([3, 4], "float16"), "bf16"),
        (array([3, -4], "int4"), "i8"),
        (array([3, 100], "int8"), "i4"),
        (array([3, 4], "object"), "i64"),
        (array([3, 4], "int32"), "tensor<?xi32>"),
        (b"\3\4", "i16"),
        ([Attribute.parse], "tensor<1xi32>"),
    ],
)
def test_items_that_would_be_misread_are_refused(given, type):
    with pytest.raises(TypeError if isinstance(given, list) else ValueError):
        DenseElementsAttr.get(given, type=Type.parse(type))


def test_a_pair_of_attributes_is_only_a_complex_number_of_their_type():
    pair = Attribute.parse("[1.0 : f32, 2.0 : f32]")
    assert numpy.asarray(DenseElementsAttr.get([pair], type=Type.parse("tensor<complex<f32>>"))) == 1 + 2j
    for type in ("tensor<2xi32>", "tensor<complex<f64>>"):
        with pytest.raises(ValueError, match="must be of the same type"):
            DenseElementsAttr.get([pair], type=Type.parse(type))


@pytest.mark.parametrize(("dtype", "type"), [("bfloat16", "bf16"), ("int4", "i4"), (">i4", "i32"), ("int8", "i8")])
def test_a_resource_from_an_array(dtype, type):
    given = array([1, -2], dtype)
    back = numpy.asarray(DenseResourceElementsAttr.get_from_buffer(given, "blob", Type.parse(f"tensor<2x{type}>")))
    assert back.tolist() == [1, -2]
    assert numpy.shares_memory(back, given) == given.dtype.isnative


@pytest.mark.parametrize("type", ["tensor<3xi32>", "tensor<1xi64>", "tensor<2xf32>"])
def test_a_resource_must_fit_its_type(type):
    with pytest.raises(ValueError, match=type):
        DenseResourceElementsAttr.get_from_buffer(array([1, 2], "int32"), "blob", Type.parse(type))


def test_a_builder_may_be_replaced_at_any_time_under_upstream_s_name(fresh_python):
    printed = fresh_python("""
        from dialecta.dialects import arith, llvm
        from dialecta.ir import *

        def replace(kind, text):
            register_attribute_builder(kind, replace=True)(lambda value, context: Attribute.parse(text, context))

        with Context(), Location.unknown():
            x, y = arith.constant(IntegerType.get_signless(8), 1), arith.constant(F32Type.get(), 1.0)
            show = lambda: print(
                arith.CmpIOp(arith.CmpIPredicate.eq, x, x).predicate.value,
                arith.AddFOp(y, y, fastmath=arith.FastMathFlags.nnan).fastmath,
                llvm.ICmpOp(llvm.ICmpPredicate.eq, x, x).predicate.value,
            )
            show()
            replace("Arith_CmpIPredicateAttr", "1"), replace("arith.Arith_FastMathAttr", "#arith.fastmath<fast>")
            replace("Other_ICmpPredicate", "5")
            show()
            replace("CmpIPredicateAttr", "2"), replace("ICmpPredicate", "4")
            show()
            replace("Arith_CmpIPredicateAttr", "3")
            show()
    """)
    assert printed.replace("#arith.fastmath", "").splitlines() == [
        "0 <nnan> 0",
        "1 <fast> 0",
        "2 <fast> 4",
        "3 <fast> 4",
    ]


@pytest.fixture
def values():
    module = Module.parse("func.func private @f()")
    types = map(Type.parse, ["index", "f32", "vector<2xf32>"])
    return Block.create_at_start(module.body.operations[0].regions[0], list(types)).arguments


def test_a_case_of_another_enumeration_is_refused(values):
    index, real, _ = values
    for build in (
        lambda: CmpIOp(CmpFPredicate.OEQ, index, index),
        lambda: CmpIOp(ICmpPredicate.ne, index, index),
        lambda: AddFOp(real, real, fastmath=FastmathFlags.nnan),
        lambda: FastMathFlagsAttr.get(FastmathFlags.nnan),
    ):
        with pytest.raises(TypeError, match="expected a case of dialect_arith"):
            build()
    twin = enum.IntEnum("CmpIPredicate", {"eq": 0, "ne": 1})
    assert CmpIOp(twin.ne, index, index).predicate.value == CmpIOp(1, index, index).predicate.value == 1


def test_build_generic_counts_what_it_is_given(values):
    index, real, vector = values
    buffer, kind = Type.parse("memref<?xf32>"), {"kind": Attribute.parse("#vector.kind<add>")}
    for build, problem in (
        (lambda: AddIOp.build_generic([index.type], [None, index]), "Operand 0 .* must be a Value"),
        (lambda: AddIOp.build_generic([index.type], [index, None, index]), "Operand 1 .* must be a Value"),
        (lambda: AddIOp.build_generic([None], [index, index]), "Result 0 .* must be a Type"),
        (lambda: ReductionOp.build_generic([real.type], [None, real], kind), "Operand 0 .* must be a Value"),
        (lambda: AllocOp.build_generic([buffer], [[index]]), "requires 2 operand segments"),
        (lambda: AddIOp.build_generic([index.type], [index, index], regions=1), "a maximum of 0 regions"),
        (lambda: ExecuteRegionOp.build_generic([], [], regions=0), "a minimum of 1 regions"),
    ):
        with pytest.raises(ValueError, match=problem):
            build()
    assert ReductionOp.build_generic([real.type], [vector, None], kind).acc is None
    assert list(AllocOp.build_generic([buffer], [[index], None]).dynamicSizes) == [index]
    assert len(IndexSwitchOp.build_generic([], [index], regions=3).regions) == 3
