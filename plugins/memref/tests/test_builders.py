import pytest

from dialecta.dialects import arith, memref
from dialecta.ir import Context, F32Type, IndexType, InsertionPoint, Location, MemRefType, Module, Type


@pytest.fixture(autouse=True)
def module():
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body):
            yield module
        module.operation.verify()


def matrix():
    return memref.alloc(MemRefType.get([10, 8], F32Type.get()), [], [])


def index(number):
    return arith.constant(IndexType.get(), number)


def test_subview_infers_its_type_from_numbers_and_constants():
    view = memref.subview(matrix(), [1, index(2)], [3, index(2)], [2, 1])
    assert str(view.type) == "memref<3x2xf32, strided<[16, 1], offset: 10>>"
    assert view.owner.mixed_offsets == [1, 2]


def test_contiguous_subview_has_no_layout():
    assert str(memref.subview(matrix(), [0, 0], [4, 8], [1, 1]).type) == "memref<4x8xf32>"


def test_subview_infers_dynamic_parts():
    unknown = arith.addi(index(1), index(1))
    view = memref.subview(matrix(), [unknown, 0], [unknown, 8], [1, 1])
    assert str(view.type) == "memref<?x8xf32, strided<[8, 1], offset: ?>>"


def test_subview_with_a_type_may_drop_dimensions():
    row = Type.parse("memref<8xf32, strided<[1], offset: 24>>")
    assert memref.subview(matrix(), [3, 0], [1, 8], [1, 1], result_type=row).owner.dropped_dims == {0}


def test_subview_needs_an_index_for_each_dimension():
    with pytest.raises(ValueError, match="needs 2 offsets, sizes and strides"):
        memref.subview(matrix(), [0], [1], [1])


def test_result_types_are_inferred():
    buffer, zero = matrix(), index(0)
    element = memref.load(buffer, [zero, zero], nontemporal=True)
    memref.store(element, buffer, [zero, zero])
    assert element.type == memref.atomic_rmw(arith.AtomicRMWKind.addf, element, buffer, [zero, zero]).type
    assert memref.dim(buffer, zero).type == IndexType.get()
    assert list(map(str, memref.extract_strided_metadata(buffer).types)) == ["memref<f32>"] + ["index"] * 5


def test_reassociation_is_a_list_of_lists():
    flat = memref.collapse_shape(MemRefType.get([80], F32Type.get()), matrix(), [[0, 1]])
    assert flat.owner.groups == [[0, 1]]


def test_global(module):
    type = MemRefType.get([2], F32Type.get())
    memref.global_("table", type, sym_visibility="private", constant=True)
    memref.get_global(type, "table")
    assert 'memref.global "private" constant @table : memref<2xf32>' in str(module)


def test_generic_atomic_rmw_has_a_body():
    update = memref.GenericAtomicRMWOp(F32Type.get(), matrix(), [index(0), index(1)])
    with InsertionPoint(update.body):
        memref.atomic_yield(arith.negf(update.body.arguments[0]))
    assert "arith.negf" in str(update)
