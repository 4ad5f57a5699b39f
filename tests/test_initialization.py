"""`initialize` is called once for each generation, and its state is never stale."""

import pytest

from dialecta import ir, rewrite
from dialecta.dialects import ext
from dialecta.passmanager import Pass, PassManager


class Counting(Pass, name="counting"):
    level: int = 0

    def __init__(self, action=None, **options):
        super().__init__(**options)
        self.action, self.initializations, self.seen = action, 0, []

    def initialize(self, context):
        self.initializations += 1
        self.state = (context, tuple(context.loaded_dialects), self.level)

    def run(self, op):
        assert self.state == (op.context, tuple(op.context.loaded_dialects), self.level)
        self.seen.append(op)
        if self.action:
            self.action(self, op)


def functions(count):
    return ir.Module.parse("".join(f"func.func private @f{n}()\n" for n in range(count)))


def on_functions(*passes):
    manager = PassManager("builtin.module")
    nested = manager.nest("func.func")
    for pass_ in passes:
        nested.add(pass_)
    return manager, nested


pytestmark = pytest.mark.usefixtures("context")


def test_once_for_a_thousand_functions_and_once_more_for_a_second_run(monkeypatch):
    frozen, freeze = [], rewrite.FrozenRewritePatternSet.__init__
    monkeypatch.setattr(rewrite.FrozenRewritePatternSet, "__init__", lambda *all: frozen.append(freeze(*all)))
    module, counting = functions(1000), Counting()
    manager, _ = on_functions(counting, "canonicalize")
    manager.run(module.operation)
    assert (counting.initializations, len(counting.seen), len(frozen)) == (1, 1000, 1)
    manager.run(module.operation)
    assert (counting.initializations, len(frozen)) == (2, 1)


def test_a_second_file_s_dialect_and_another_context_get_their_patterns():
    source = "func.func @f() { cf.br ^next ^next: return }"
    counting = Counting()
    manager, _ = on_functions(counting, "canonicalize")
    manager.run(functions(1).operation)
    for module in (ir.Module.parse(source), ir.Module.parse(source, ir.Context())):
        manager.run(module.operation)
        assert "cf.br" not in str(module)
    assert counting.initializations == 3


def test_a_dialect_that_loads_in_the_middle_begins_a_generation():
    def add_branch(pass_, op):
        entry = op.opview.add_entry_block()
        ir.Operation.create("func.return", ip=ir.InsertionPoint(following := entry.create_after()))
        ir.Operation.create("cf.br", successors=[following], ip=ir.InsertionPoint(entry))

    module, loader, later = functions(3), Counting(add_branch), Counting()
    on_functions(loader, later, "canonicalize")[0].run(module.operation)
    assert (loader.initializations, later.initializations, "cf.br" in str(module)) == (2, 2, False)


def test_changes_to_the_pipeline_between_runs():
    module, first, added, replacement = functions(2), Counting(), Counting(), Counting()
    manager, nested = on_functions(first)
    manager.run(module.operation)
    nested.add(added)
    first.level = 3
    manager.run(module.operation)
    manager.clear()
    manager.add(replacement)
    manager.run(module.operation)
    assert [pass_.initializations for pass_ in (first, added, replacement)] == [2, 1, 1]
    assert first.state[2] == 3


def test_a_dynamic_pipeline_is_initialized_once_however_often_it_runs():
    inner, pipeline = Counting(), PassManager("func.func")
    pipeline.add(inner)
    manager, _ = on_functions(Counting(lambda pass_, op: pass_.run_pipeline(pipeline, op)))
    manager.run(functions(50).operation)
    assert (inner.initializations, len(inner.seen)) == (1, 50)


def test_a_dynamic_pipeline_built_anew_and_needing_a_dialect():
    class NeedsArith(Counting, name="needs-arith"):
        dependent_dialects = ("arith",)

    made = []

    def build_and_run(pass_, op):
        for function in op.regions[0].blocks[0]:
            pipeline = PassManager("func.func")
            made.append(NeedsArith())
            pipeline.add(made[-1])
            pass_.run_pipeline(pipeline, function)

    manager = PassManager()
    manager.add(Counting(build_and_run))
    manager.run(functions(3).operation)
    assert [(pass_.initializations, "arith" in pass_.state[1]) for pass_ in made] == [(1, True)] * 3


def test_a_failing_initialize_runs_nothing_and_is_tried_again():
    class Flaky(Counting, name="flaky"):
        def initialize(self, context):
            super().initialize(context)
            if self.initializations == 1:
                raise OSError("no table")

    module, earlier = functions(2), Counting()
    manager, _ = on_functions(earlier, Flaky())
    with pytest.raises(ir.MLIRError, match="the pass 'flaky' failed to initialize: OSError: no table"):
        manager.run(module.operation)
    assert not earlier.seen
    manager.run(module.operation)
    assert len(earlier.seen) == 2


@pytest.mark.parametrize("use", [lambda self: self.get_analysis(rewrite.DominanceInfo), lambda self: self.current_op])
def test_there_is_no_op_and_no_analysis_in_initialize(use):
    class Eager(Pass, name="eager"):
        def initialize(self, context):
            use(self)

    manager = PassManager()
    manager.add(Eager())
    with pytest.raises(ir.MLIRError, match=r"only in `run`.*not in `initialize`"):
        manager.run(functions(1).operation)


def test_an_extension_that_loads_in_the_middle_begins_a_generation():
    later = Counting()
    on_functions(Counting(lambda pass_, op, extension=ext.Extension("func"): extension.load()), later)[0].run(
        functions(2).operation
    )
    assert later.initializations == 2
