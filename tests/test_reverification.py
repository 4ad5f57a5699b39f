"""After a pass, only what has been edited is verified again, so no edit may go unnoticed."""

from collections import Counter

import pytest

from dialecta._ir.snapshot import Snapshot
from dialecta.dialects import arith, ext
from dialecta.ir import F32Type, InsertionPoint, Location, MLIRError, Module, Region, StringAttr, SymbolTable, UnitAttr
from dialecta.passmanager import PassManager

BRANCHING = """
func.func @f(%x: i32, %y: i32, %unused: i32) -> i32 {
  %dead = arith.muli %x, %x : i32
  %also_dead = arith.subi %x, %x : i32
  %0 = arith.addi %x, %x : i32
  "my.holder"() ({}) : () -> ()
  cf.br ^next(%0 : i32)
^next(%z: i32):
  return %z : i32
^unreached:
  return %x : i32
^empty:
  "my.end"() : () -> ()
}"""


class Parts:
    def __init__(self, module):
        self.function = module.body.first_op
        self.entry, self.next, self.unreached, self.last = self.function.body
        self.dead, self.also_dead, self.add, self.holder, self.branch = self.entry
        self.x, self.y, self.unused = self.entry.arguments


EDITS = {
    "build": lambda ir: arith.AddIOp(ir.x, ir.y, ip=InsertionPoint(ir.add)),
    "append": lambda ir: arith.AddIOp(ir.x, ir.y, ip=InsertionPoint(ir.last)),
    "clone": lambda ir: ir.add.clone(InsertionPoint(ir.add)),
    "erase the first": lambda ir: ir.dead.erase(),
    "erase": lambda ir: ir.also_dead.erase(),
    "erase the last": lambda ir: ir.branch.erase(),
    "erase with regions": lambda ir: ir.holder.erase(),
    "detach": lambda ir: ir.add.detach_from_parent(),
    "move": lambda ir: ir.add.move_before(ir.dead),
    "set an operand": lambda ir: ir.add.operands.__setitem__(0, ir.y),
    "set operands": lambda ir: ir.add.set_operands([ir.x]),
    "replace uses": lambda ir: ir.x.replace_all_uses_with(ir.y),
    "set a successor": lambda ir: ir.branch.successors.__setitem__(0, ir.unreached),
    "set an attribute": lambda ir: ir.add.attributes.__setitem__("tag", UnitAttr.get()),
    "set an attribute of the root": lambda ir: ir.function.attributes.__setitem__("tag", UnitAttr.get()),
    "set a location": lambda ir: setattr(ir.add, "location", Location.name("here")),
    "retype a result": lambda ir: ir.dead.result.set_type(F32Type.get()),
    "retype an argument": lambda ir: ir.unused.set_type(F32Type.get()),
    "add an argument": lambda ir: ir.next.add_argument(F32Type.get()),
    "erase an argument": lambda ir: ir.entry.erase_argument(2),
    "add a block": lambda ir: ir.next.create_after(),
    "add an entry": lambda ir: ir.entry.create_before(),
    "fill a region": lambda ir: ir.holder.regions[0].blocks.append(),
    "move a block": lambda ir: ir.unreached.move_before(ir.next),
    "take a block away": lambda ir: ir.unreached.append_to(Region(ir.function.context)),
    "erase a block": lambda ir: ir.unreached.erase(),
    "split a block": lambda ir: ir.entry.split_head(ir.add),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_each_edit_ends_a_snapshot(context, edit):
    context.allow_unregistered_dialects = True
    parts = Parts(Module.parse(BRANCHING))
    snapshot = Snapshot(parts.function, lambda op: True)
    assert parts.function.verify()
    assert snapshot.is_current()
    with Location.unknown():
        edit(parts)
    assert not snapshot.is_current()


CHECKS = Counter()


class Watched(ext.Dialect, name="watched"):
    pass


class ProbeOp(ext.Operation, dialect=Watched, name="probe"):
    def verify_invariants(self):
        CHECKS[SymbolTable.get_symbol_name(self.parent).value] += 1


CALLING = """
func.func @callee() {
  "watched.probe"() : () -> ()
  return
}
func.func @caller() {
  "watched.probe"() : () -> ()
  call @callee() : () -> ()
  return
}"""


def run(*passes, anchor=None):
    """Runs a pass that does nothing, and then these. Returns how often each function was verified."""
    Watched.load()
    module, manager = Module.parse(CALLING), PassManager()
    manager.add(do_nothing)
    for each in passes:
        (manager if anchor is None else manager.nest(anchor)).add(each)
    CHECKS.clear()
    manager.run(module.operation)
    return dict(CHECKS)


def do_nothing(op, pass_):
    pass


def on_call(edit):
    def edit_call(op, pass_):
        for inner in op.walk():
            if inner.name == "func.call":
                edit(inner)

    return edit_call


@pytest.mark.parametrize("anchor", [None, "func.func"])
def test_only_the_function_that_changed_is_verified_again(context, anchor):
    assert run(do_nothing, anchor=anchor) == {"callee": 1, "caller": 1}
    tag = on_call(lambda call: call.attributes.__setitem__("tag", UnitAttr.get()))
    assert run(tag, do_nothing, anchor=anchor) == {"callee": 1, "caller": 2}


@pytest.mark.parametrize("anchor", [None, "func.func"])
def test_a_broken_reference_is_found(context, anchor):
    with pytest.raises(MLIRError, match="'missing' does not reference a valid function"):
        run(on_call(lambda call: setattr(call, "callee", "missing")), anchor=anchor)


def test_a_function_that_has_not_changed_is_checked_against_one_that_has(context):
    def rename(op, pass_):
        if op.attributes["sym_name"] == StringAttr.get("callee"):
            SymbolTable.set_symbol_name(op, "other")

    with pytest.raises(MLIRError, match="'callee' does not reference a valid function"):
        run(rename, anchor="func.func")
