"""Transform ops that are written as upstream's bindings write them."""

import subprocess
import sys

import pytest

from dialecta import ir
from dialecta.dialects import arith, ext, transform
from dialecta.dialects.transform import DiagnosedSilenceableFailure as Outcome, structured


class Mine(ext.Dialect, name="mine"):
    pass


class DoubleOp(Mine.Operation, name="double"):
    doubled: ext.Result[ir.Type]
    target: ext.Operand[ir.Type]


class ZeroOp(Mine.Operation, name="zero"):
    pass


class Double(transform.TransformOpInterface):
    @staticmethod
    def apply(op, rewriter, results, state):
        made = []
        for constant in state.get_payload_ops(op.target):
            if constant.literal_value < 0:
                return Outcome.SilenceableFailure
            made.append(arith.ConstantOp(constant.type, 2 * constant.literal_value, ip=ir.InsertionPoint(constant)))
            rewriter.replace_op(constant, made[-1])
        results.set_ops(op.doubled, made)
        return Outcome.Success


class Consumes(ir.MemoryEffectsOpInterface):
    @staticmethod
    def get_effects(op, effects):
        transform.consumes_handle(op.op_operands, effects)
        transform.produces_handle(op.results, effects)
        transform.modifies_payload(effects)


class Zero(transform.PatternDescriptorOpInterface):
    @staticmethod
    def populate_patterns(op, patterns):
        def zero(constant, rewriter):
            if not constant.literal_value:
                return True
            rewriter.replace_op(constant, arith.ConstantOp(constant.type, 0))

        patterns.add(arith.ConstantOp, zero)


def transformed(number, script):
    with ir.Context(), ir.Location.unknown():
        Mine.load()
        Double.attach("mine.double"), Consumes.attach("mine.double"), Zero.attach("mine.zero")
        payload = ir.Module.parse(f"func.func @f() -> i32 {{ %0 = arith.constant {number} : i32\n return %0 : i32 }}")
        schedule = ir.Module.parse("module attributes {transform.with_named_sequence} {}")
        main = transform.named_sequence("main", [transform.any_op_t()], [], ip=ir.InsertionPoint(schedule.body))
        with ir.InsertionPoint(main.body):
            script(lambda name: structured.MatchOp.match_op_names(main.bodyTarget, name).result)
            transform.yield_()
        assert main.apply(payload) is payload
        return payload.body.operations[0].entry_block.terminator.operands[0].constant.value


def double(handle):
    return DoubleOp(transform.any_op_t(), handle).doubled


def test_an_attached_op_runs():
    assert transformed(3, lambda match: double(double(match("arith.constant")))) == 12


def test_its_failure_is_reported():
    with pytest.raises(ValueError, match=r"application of mine\.double failed"):
        transformed(-1, lambda match: double(match("arith.constant")))


def test_it_consumes_what_its_effects_say():
    with pytest.raises(ValueError, match="invalidated by a previously executed"):
        transformed(1, lambda match: (double(handle := match("arith.constant")), double(handle)))


def test_attached_patterns():
    def script(match):
        with ir.InsertionPoint(transform.apply_patterns(match("func.func")).patterns):
            ZeroOp()

    assert transformed(5, script) == 0


SEQUENCE = """
from dialecta.dialects.transform import *
from dialecta.dialects.transform import extras

with Context(), Location.unknown(), InsertionPoint(Module.create().body):

    @extras.sequence([], FailurePropagationMode.Propagate, [])
    def script(root: any_op_t()):
        with InsertionPoint(foreach([root.type] * 2, [root]).owner.body):
            yield_([root, root])

    assert script.verify() and "-> !transform.any_op, !transform.any_op" in str(script)
"""


def test_a_sequence_from_its_fields_and_a_loop_with_several_results():
    subprocess.run([sys.executable, "-c", SEQUENCE], check=True)  # apart, since `extras` registers value casters
