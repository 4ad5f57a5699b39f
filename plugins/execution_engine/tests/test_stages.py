import pytest

from dialect_arith import MulIOp
from dialecta.dialects import ext
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, DialectRegistry, IntegerType, MLIRError
from dialecta.passmanager import GreedyPass, Phase, Stage
from dialecta.rewrite import PatternGroup, pattern
from dialecta.testing import run_passes

LOOP = "func.func @f(%m: memref<4xi8>, %x: i8) { linalg.fill ins(%x : i8) outs(%m : memref<4xi8>) return }"
SQUARE = 'func.func @f(%x: i32) -> i32 { %0 = "staged.square"(%x) : (i32) -> i32 return %0 : i32 }'
SQUARES = PatternGroup("squares")


class Staged(ext.Dialect, name="staged"): ...


class SquareOp(Staged.Operation, name="square"):
    result: ext.Result[IntegerType]
    value: ext.Operand[IntegerType]


@pattern(group=SQUARES)
def multiply(op: SquareOp):
    return MulIOp(op.value, op.value)


class LowerSquares(GreedyPass, name="lower-squares"):
    groups = (SQUARES,)


@pytest.mark.parametrize("order", [Phase.IMPORT, Phase.LLVM - 1])
def test_a_dialect_joins_at_any_stage(order):
    with Context() as context:
        registry = DialectRegistry()
        registry.add(Staged, LowerSquares)
        context.append_dialect_registry(registry)
        with pytest.raises(MLIRError, match=r"'staged\.square' op has no lowering"):
            compile_module(SQUARE)
        Stage("staged", order, "lower-squares").load()
        assert compile_module(SQUARE).f(7) == 49


def test_stopping_before_a_phase():
    assert "linalg.fill" in run_passes(LOOP, "lower-to-llvm{until=loops}")
    assert "scf.for" in run_passes(LOOP, "lower-to-llvm{until=branches optimize=false}")
    assert "llvm.store" in run_passes(LOOP, "lower-to-llvm")
    with pytest.raises(MLIRError, match="nor one of the phases import, schedule"):
        run_passes(LOOP, "lower-to-llvm{until=dawn}")
