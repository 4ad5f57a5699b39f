import pytest

from dialecta.dialects import arith, scf
from dialecta.ir import Context, F32Type, IndexType, InsertionPoint, IntegerType, Location, Module, RankedTensorType
from dialecta.passmanager import PassManager


@pytest.fixture
def module():
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body):
            yield module
        module.operation.verify()


def index(value):
    return arith.constant(IndexType.get(), value)


def test_for_statement_gives_what_the_loop_carries(module):
    zero = index(0)
    for _ in scf.for_(10):
        scf.yield_([])
    for i, total, result in scf.for_(0, 10, 2, [zero]):
        scf.yield_([arith.addi(total, i)])
        assert result.type is total.type
    for _, (a, b), results in scf.for_(1, result, iter_args=[zero, result]):
        scf.yield_([b, a])
        assert len(results) == 2
    assert [loop.static_trip_count for loop in module.operation.walk(op_class=scf.ForOp)] == [10, 5, None]


def test_numbers_take_the_type_of_the_other_bounds(module):
    for i in scf.for_(arith.constant(IntegerType.get_signless(8), 5)):
        scf.yield_([])
        assert str(i.type) == "i8"
    with pytest.raises(ValueError, match="must be int"):
        next(scf.for_(1.5))


def test_if(module):
    true = arith.constant(IntegerType.get_signless(1), 1)
    plain, full = scf.IfOp(true), scf.IfOp(true, [true.type], has_else=True)
    assert plain.else_block is None
    scf.YieldOp([], ip=InsertionPoint(plain.then_block))
    for block in (full.then_block, full.else_block):
        scf.YieldOp([true], ip=InsertionPoint(block))
    assert "scf.if %true -> (i1) {" in str(full)


def test_forall_takes_mixed_bounds(module):
    type = RankedTensorType.get([4], F32Type.get())
    loop = scf.ForallOp([0, 1], [index(4), 8], [1, 2], [arith.constant(type, 0.0)])
    assert loop.terminator() is loop.terminator()
    assert not loop.terminator().block.operations
    assert (loop.rank, len(loop.induction_variables), loop.inner_iter_args.types) == (2, 2, [type])
    assert "= (0, 1) to (%c4, 8) step (1, 2) shared_outs" in str(loop)
    with pytest.raises(ValueError, match="as many"):
        scf.ForallOp([0], [1, 2], [1])


def test_index_switch_calls_its_body_builders(module):
    result = scf.index_switch(
        [IndexType.get()],
        index(1),
        [7, 9],
        case_body_builder=lambda op, number, value: scf.yield_([index(value + number)]),
        default_body_builder=lambda op: scf.yield_([index(0)]),
    )
    assert [block.operations[0].literal_value for block in result.owner.case_blocks] == [7, 10]


def test_loop_nest(module):
    zero, one, four = index(0), index(1), index(4)
    loops, results = scf.build_loop_nest(
        [zero, zero], [four, four], [one, one], [zero], lambda ivs, carried: [arith.addi(carried[0], ivs[1])]
    )
    assert loops[1].parent is loops[0]
    assert results == list(loops[0].results)
    assert scf.build_loop_nest([], [], [], [one], lambda ivs, carried: carried) == ([], [one])
    seen = []
    assert list(scf.build_parallel([zero], [four], [one], seen.extend).body.arguments) == seen


@pytest.mark.parametrize(("factor", "problem"), [(0, "positive"), (64, "does not fit 'i8'"), (1 << 40, "more than")])
def test_unrolling_refuses_before_it_changes_anything(module, factor, problem):
    for i in scf.for_(0, arith.constant(IntegerType.get_signless(8), 100), 2):
        arith.addi(i, i)
        scf.yield_([])
    before = str(module)
    with pytest.raises(ValueError, match=problem):
        scf.unroll_by_factor(module.body.last_op, factor)
    assert str(module) == before


def test_transform_builder(module):
    pytest.importorskip("dialect_transform")
    from dialecta.dialects import transform
    from dialecta.dialects.transform import loop

    sequence = transform.SequenceOp(transform.FailurePropagationMode.Propagate, [], transform.AnyOpType.get())
    with InsertionPoint(sequence.body):
        unroll = loop.LoopUnrollOp(sequence.bodyTarget, factor=4)
        transform.YieldOp()
    assert "transform.loop.unroll %arg0 {factor = 4 : i64}" in str(unroll)


@pytest.mark.parametrize(("pipeline", "loops", "ifs"), [("canonicalize", 500, 1), ("convert-scf-to-cf", 0, 0)])
def test_deep_nesting(pipeline, loops, ifs):
    opening = "".join(f"scf.for %i{level} = %m to %n step %m {{ scf.if %c {{\n" for level in range(500))
    text = f'func.func @f(%m: index, %n: index, %c: i1, %d: i1) {{ {opening} cf.assert %d, "" {"}" * 1000} return }}'
    with Context():
        module = Module.parse(text)
        PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
    printed = str(module)
    assert (printed.count("scf.for"), printed.count("scf.if"), printed.count("cf.assert")) == (loops, ifs, 1)


def test_a_condition_that_many_ifs_share_is_propagated():
    one = 'scf.if %c { cf.assert %c, "inside" }\ncf.assert %d, "between"\n'
    with Context():
        module = Module.parse(f"func.func @f(%c: i1, %d: i1) {{ {one * 40} return }}")
        PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    assert "scf.if" not in str(module)
