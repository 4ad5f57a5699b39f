"""A script with no `__main__` guard, which defines and registers every kind of thing that a worker must be sent."""

import multiprocessing
import os

from dialecta import ir
from dialecta.dialects import arith, ext
from dialecta.passmanager import Pass, PassManager
from dialecta.rewrite import pattern

print("started")
HOME = os.getpid()


class Mood(ext.Enum):
    calm = 0
    Angry = 1, "furious"


class Sides(ext.Flags, separator=","):
    none, left, right, both = range(4)


class Toy(ext.Dialect, name="toy"):
    pass


class Listed(ext.Dialect, name="listed"):
    pass


class Box(Toy.Type, name="box"):
    size: int
    mood: Mood
    sides: Sides


class WrapOp(Toy.Operation, name="wrap", traits=[ext.Pure], format="$input attr-dict `:` type($input) `to` type($box)"):
    input: ext.Operand[ir.IntegerType]
    box: ext.Result[Box]

    def verify_invariants(self):
        if Box(self.box.type).size > 100:
            raise self.error("is too large")


class RewrapOp(WrapOp, name="rewrap"):
    pass


class SameOp(Listed.Operation, name="same", traits=[ext.Pure]):
    input: ext.Operand[ir.IntegerType]
    result: ext.Result[ir.IntegerType]

    def fold(self):
        return self.input


extension = ext.Extension("arith")


@pattern
def own_pattern(op: RewrapOp):
    return WrapOp(op.input, op.box.type)


@pattern
def foreign_pattern(op: arith.MulIOp):
    return arith.AddIOp(op.lhs, op.rhs)


@pattern(group=extension)
def extension_pattern(op: arith.DivSIOp):
    return arith.XOrIOp(op.lhs, op.rhs)


@ir.register_value_caster(ir.IntegerType.static_typeid)
class Number(ir.Value):
    pass


class Grow(Pass, name="grow"):
    def run(self, op):
        self.count("at home" if os.getpid() == HOME else "away")
        for inner in op.regions[0].blocks[0].operations:
            if isinstance(inner, WrapOp):
                assert isinstance(inner.input, Number) and inner.input.type == i32
                grown = Box.get(Box(inner.box.type).size + 1, Mood.Angry, Sides.left | Sides.right)
                inner.box.set_type(grown)
                op.attributes["toy.text"] = ir.StringAttr.get(str(grown))
        self.run_pipeline("mark", op)


class Mark(Pass, name="mark"):
    def run(self, op):
        op.attributes["toy.marked"] = ir.UnitAttr.get()


class Refusal(Exception):
    pass


def refuse(op):
    raise Refusal


BODY = """(%x: i32, %y: i32) -> i32 {
  %a = "listed.same"(%x) : (i32) -> i32
  %b = arith.muli %a, %y : i32
  %c = arith.divsi %b, %y : i32
  %d = toy.rewrap %c : i32 to !toy.box<1, calm, left>
  "other.use"(%d) : (!toy.box<1, calm, left>) -> ()
  return %c : i32
}"""


def run(passes, jobs):
    module = ir.Module.parse("".join(f"func.func @f{n}{BODY}" for n in range(4)))
    manager = PassManager(jobs=jobs)
    nested = manager.nest("func.func")
    for item in passes:
        nested.add(item)
    manager.run(module.operation)
    return module


ir.get_dialect_registry().add_dialect(Listed)
ir.get_dialect_registry().add_pass(Mark)
with ir.Context() as context, ir.Location.unknown():
    context.allow_unregistered_dialects = True
    i32 = ir.IntegerType.get_signless(32)
    Toy.load()
    extension.load()
    grow = Grow()
    parallel, serial = (run(["canonicalize", grow, lambda op: None], jobs) for jobs in (2, 1))
    assert grow.statistics == {"at home": 4, "away": 4}, grow.statistics
    assert str(parallel) == str(serial)
    assert all(word in str(parallel) for word in ("addi", "xori", "toy.wrap", "<2, furious, both>", "marked"))
    assert "listed" not in str(parallel)
    assert isinstance(parallel.body.operations[0].regions[0].blocks[0].operations[2].result.type, Box)
    try:
        run([refuse], 2)
    except ir.MLIRError as error:
        assert isinstance(error.__cause__, Refusal), error
        assert not multiprocessing.active_children()
        print("the same")
