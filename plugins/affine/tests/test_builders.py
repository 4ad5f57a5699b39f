import pytest

from dialect_affine import scopes
from dialect_affine.unrolling import unroll_by_factor
from dialecta.dialects import affine, arith, func
from dialecta.ir import (
    AffineExpr,
    AffineMap,
    Context,
    F32Type,
    IndexType,
    InsertionPoint,
    IntegerSet,
    Location,
    MemRefType,
    MLIRError,
    Module,
)
from dialecta.passmanager import PassManager


@pytest.fixture
def function():
    """An open function of a memref and two indices."""
    with Context(), Location.unknown():
        module, index = Module.create(), IndexType.get()
        with InsertionPoint(module.body):
            made = func.FuncOp("f", ([MemRefType.get([8], F32Type.get()), index, index], []))
        block = made.add_entry_block()
        with InsertionPoint(func.ReturnOp([], ip=InsertionPoint(block))):
            yield made


def text(op):
    assert op.verify()
    return op.get_asm(use_local_scope=True)


def test_for_carries_values(function):
    buffer, count, _ = function.arguments
    for i, total in affine.for_(0, count, 2, iter_args=[arith.constant(F32Type.get(), 0.0)]):
        element = affine.load(F32Type.get(), buffer, [i], AffineMap.get_identity(1))
        affine.yield_([arith.addf(total, element)])
    assert "= 0 to affine_map<(d0) -> (d0)>(%arg1) step 2 iter_args(%arg4 = %cst) -> (f32)" in text(function)


def test_for_takes_a_map_with_operands(function):
    upper = AffineMap.get(0, 2, [AffineExpr.get_symbol(0), AffineExpr.get_symbol(1)])
    loop = affine.AffineForOp(1, upper, upper_bound_operands=function.arguments[1:])
    affine.AffineYieldOp([], ip=InsertionPoint(loop.body))
    assert "1 to min affine_map<()[s0, s1] -> (s0, s1)>()[%arg1, %arg2]" in text(function)
    assert loop.trip_count is None


def test_for_refuses_bad_bounds(function):
    count = function.arguments[1]
    with pytest.raises(ValueError, match="Expected 1, got 0"):
        affine.AffineForOp(0, AffineMap.get_identity(1))
    with pytest.raises(ValueError, match="but not both"):
        affine.AffineForOp(count, 4, lower_bound_operands=[count])
    with pytest.raises(ValueError, match="upper bound must be"):
        affine.AffineForOp(0, "4")


def test_if(function):
    condition = IntegerSet.get(1, 0, [AffineExpr.get_dim(0) - 5], [False])
    branch = affine.AffineIfOp(condition, [IndexType.get()], cond_operands=function.arguments[1:2], has_else=True)
    for block, value in zip((branch.then_block, branch.else_block), function.arguments[1:], strict=True):
        affine.yield_([value], ip=InsertionPoint(block))
    assert "affine.if affine_set<(d0) : (d0 - 5 >= 0)>(%arg1) -> index" in text(function)
    with pytest.raises(ValueError, match="expected 1 condition operands, got 0"):
        affine.AffineIfOp(condition)


def test_parallel(function):
    loop = affine.AffineParallelOp([], [], AffineMap.get_constant(0), [1], AffineMap.get_constant(6), [1], [2], [])
    affine.yield_([], ip=InsertionPoint(loop.region.blocks.append(IndexType.get())))
    assert "affine.parallel (%arg3) = (0) to (6) step (2)" in text(function)


def test_folded_builders_make_no_op_if_they_can(function):
    _, a, b = function.arguments
    d0, d1 = AffineExpr.get_dim(0), AffineExpr.get_dim(1)
    assert affine.folded_apply(d0 * d1, [6, 7]) == 42
    assert affine.folded_apply(d0 - d1, [a, a]) == 0
    assert affine.folded_applies(AffineMap.get(2, 0, [d0 + d1, d1]), [b, 0]) == [b, 0]
    assert affine.folded_min([d0, d1 - 1], [3, 3]) == 2
    assert affine.folded_max([d0], [a]) is a
    assert len(function.entry_block.operations) == 1


def test_folded_builders_compose(function):
    _, a, b = function.arguments
    d0, s0 = AffineExpr.get_dim(0), AffineExpr.get_symbol(0)
    total = affine.folded_apply(d0 + s0, [a, b])
    assert affine.folded_apply(d0 - s0, [total, b]) is a
    affine.folded_min([d0 + 1, s0], [total, 4])
    assert "affine.min affine_map<()[s0, s1] -> (s0 + s1 + 1, 4)>()[%arg2, %arg1]" in text(function)
    with pytest.raises(ValueError, match="2 inputs, but 1 operands"):
        affine.folded_apply(d0 + s0, [a])


@pytest.mark.parametrize("value", [-9, -8, -1, 0, 1, 8, 9])
def test_expanded_divisions_round_as_affine_ones_do(function, value):
    d0 = AffineExpr.get_dim(0)
    results = affine.expand_map(
        AffineMap.get(1, 0, [d0 // 4, d0.ceil_div(4), d0 % 4]), [arith.constant(IndexType.get(), value)]
    )
    user = func.CallOp([], "g", results)
    func.FuncOp("g", ([IndexType.get()] * 3, []), visibility="private", ip=InsertionPoint(function))
    PassManager.parse("builtin.module(canonicalize)").run(function.parent)
    assert [operand.constant.value for operand in user.operands] == [value // 4, -(-value // 4), value % 4]


def test_a_divisor_of_zero_cannot_be_lowered(function):
    affine.apply(AffineMap.get(1, 0, [AffineExpr.get_dim(0) % 0]), function.arguments[1:2])
    with pytest.raises(MLIRError, match="modulo by non-positive value"):
        PassManager.parse("builtin.module(lower-affine)").run(function.parent)


def test_a_deep_nest_is_lowered():
    nest = "".join([f"affine.for %i{depth} = 0 to 2 {{" for depth in range(1000)])
    source = f"func.func @f(%m: memref<2xi8>, %x: i8) {{ {nest} affine.store %x, %m[%i0] : memref<2xi8> {'}' * 1000} return }}"
    with Context():
        module = Module.parse(source)
        PassManager.parse("builtin.module(lower-affine)").run(module.operation)
        assert str(module).count("scf.for") == 1000


def test_verifying_a_chain_of_indices_looks_at_each_once(monkeypatch):
    step = "%i{1} = affine.apply affine_map<(d0) -> (d0 + 1)>(%i{0}) affine.store %x, %m[%i{1}] : memref<?xi8>\n"
    body = "".join([step.format(at, at + 1) for at in range(200)])
    looks, original = [], scopes._is_fixed_in
    monkeypatch.setattr(scopes, "_is_fixed_in", lambda *arguments: looks.append(1) or original(*arguments))
    Module.parse(f"func.func @f(%m: memref<?xi8>, %x: i8) {{ affine.for %i0 = 0 to 2 {{ {body} }} return }}", Context())
    assert 200 <= len(looks) < 600


def test_unrolling_a_loop_that_may_be_empty(function):
    buffer, count, _ = function.arguments
    loop = affine.AffineForOp(0, count)
    with InsertionPoint(loop.body):
        affine.load(F32Type.get(), buffer, [loop.induction_variable], AffineMap.get_identity(1))
        affine.yield_([])
    with pytest.raises(ValueError, match="must be a positive index"):
        unroll_by_factor(loop, 0)
    unroll_by_factor(loop, 4)
    assert "0 to affine_map<()[s0] -> ((s0 floordiv 4) * 4)>()[%arg1] step 4" in text(function)
    assert "max affine_map<()[s0] -> ((s0 floordiv 4) * 4, 0)>()[%arg1] to" in text(function)
