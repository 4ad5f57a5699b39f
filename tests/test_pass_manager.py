import re
from collections.abc import Sequence
from typing import Literal

import pytest

from dialecta import ir
from dialecta.dialects.ext import FunctionOpInterface
from dialecta.passmanager import NamedPipeline, Pass, PassInstrumentation, PassManager, option

SOURCE = 'func.func private @a()\nfunc.func private @b()\nmodule @inner {}\n"my.unknown"() ({}) : () -> ()'


@pytest.fixture
def module(context):
    return ir.Module.parse(SOURCE)


class Tuned(Pass, name="tuned", anchor="func.func"):
    sizes: Sequence[int] = ()
    label: str = option(default="", help="A name")
    is_fast: bool = False

    def run(self, op):
        pass


@pytest.fixture(autouse=True)
def registered(context):
    registry = ir.DialectRegistry()
    registry.add_pass(Tuned, NamedPipeline("tidy", "canonicalize,cse"))
    context.append_dialect_registry(registry)


def logger(log, label):
    return lambda op: log.append(f"{label}:{op.attributes['sym_name'].value}")


def test_adjacent_nested_pipelines_run_as_one(module):
    log, manager = [], PassManager("builtin.module")
    for anchor, label in (("func.func", "x"), ("func.func", "y"), ("any", "z")):
        manager.nest(anchor).add(logger(log, label))
    manager.run(module.operation)
    assert log == ["x:a", "y:a", "z:a", "x:b", "y:b", "z:b", "z:inner"]


def test_any_picks_the_ops_that_its_passes_fit(module):
    log = []

    class OnFunctions(Pass, anchor=FunctionOpInterface):
        def run(self, op):
            logger(log, "f")(op)

    manager = PassManager()
    manager.nest().add(OnFunctions())
    manager.run(module.operation)
    assert log == ["f:a", "f:b"]


def test_explicit_and_implicit_nesting():
    with pytest.raises(ValueError, match="did you intend to nest"):
        PassManager("builtin.module").add("tuned")
    manager = PassManager("builtin.module", implicit_nesting=True)
    manager.add("tuned")
    assert str(manager) == "builtin.module(func.func(tuned{is-fast=false label= }))"


@pytest.mark.parametrize("label", ["plain", "two words", "a,b", "{", 'say "hi', "it's", "f(x){y}", "{x}", "'q'"])
def test_pipeline_text_round_trips(label):
    manager = PassManager("func.func")
    manager.add(Tuned(sizes=[1, 2], label=label, is_fast=True))
    manager.add("tidy")
    again = PassManager.parse(str(manager))
    assert str(again) == str(manager)
    assert (again._items[0].label, list(again._items[0].sizes), again._items[2].name) == (label, [1, 2], "cse")


def test_options_of_every_kind_survive_their_text(context):
    class Odd(Pass, name="odd"):
        level: Literal[1, 2] = 1
        sizes: list[int] | None = None
        names: list[str] = option(default=["d"])

    context._registries[-1].add_pass(Odd)
    for options in ({"level": 2, "sizes": [1, 2], "names": []}, {"names": [""]}, {}):
        (again,) = PassManager.parse(f"any({Odd(**options)})")._items
        assert (again.level, again.sizes, again.names) == tuple(
            {"level": 1, "sizes": None, "names": ["d"], **options}.values()
        )
    Odd().names.append("mine")
    assert Odd().names == ["d"]


def test_options_are_validated():
    assert PassManager.parse("any(tuned{sizes=1,2 is-fast})")._items[0].is_fast is True
    with pytest.raises(ValueError, match=r"invalid value .* for the option 'sizes'"):
        Tuned(sizes=["x"])
    with pytest.raises(TypeError, match="has no option 'speed'"):
        Tuned(speed=1)


@pytest.mark.parametrize(
    ("anchor", "message"),
    [("my.unknown", "on an unregistered operation"), ("arith.constant", "not marked as 'IsolatedFromAbove'")],
)
def test_refusals_to_schedule(anchor, message):
    module = ir.Module.parse(SOURCE + "\n%0 = arith.constant 1 : i8")
    with pytest.raises(ir.MLIRError, match=message):
        PassManager.parse(f"builtin.module({anchor}(cse))").run(module.operation)


def test_a_dynamic_pipeline_stays_inside_its_op(module):
    manager = PassManager()
    manager.nest("func.func").add(lambda op, pass_: pass_.run_pipeline("cse", op.parent))
    with pytest.raises(ir.MLIRError, match="isn't nested under the current operation"):
        manager.run(module.operation)


def raises(op):
    raise KeyError("oops")


def refuses(op):
    raise op.error("is not to my taste")


def signals(op, pass_):
    pass_.signal_pass_failure()


def breaks(op):
    del op.attributes["function_type"]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (raises, "the pass 'raises' failed on 'func.func' @a: KeyError: 'oops'"),
        (refuses, "in the pass 'refuses' on 'func.func' @a"),
        (lambda op: op.erase(), "failed on 'func.func' @a: it erased the op that it runs on"),
        (signals, "the pass 'signals' failed on 'func.func' @a"),
        (breaks, "the pass 'breaks' left invalid IR on 'func.func' @a"),
    ],
)
def test_a_failure_names_the_pass_and_the_op(module, function, message):
    manager = PassManager()
    manager.nest("func.func").add(function)
    with pytest.raises(ir.MLIRError, match=re.escape(message)) as raised:
        manager.run(module.operation)
    assert isinstance(raised.value.__cause__, KeyError) == (function is raises)


class Size:
    def __init__(self, op):
        self.count = len(list(op.walk()))


class Twice:
    def __init__(self, op, analyses):
        self.count = 2 * analyses.get(Size).count


class Log(PassInstrumentation):
    def __init__(self):
        self.events = []

    def before_pipeline(self, pipeline, op):
        self.events.append(f"({pipeline.anchor_op}")

    def after_pipeline(self, pipeline, op):
        self.events.append(")")

    def before_pass(self, pass_, op):
        self.events.append(pass_.name)

    def after_analysis(self, analysis, op):
        self.events.append(analysis.__name__)


@pytest.mark.parametrize(
    ("preserved", "built_again"),
    [((), ["Size", "Twice"]), ((Size,), ["Twice"]), ((Twice,), ["Size", "Twice"]), ((Size, Twice), [])],
)
def test_analyses_last_while_they_and_their_sources_are_preserved(module, preserved, built_again):
    def use(op, pass_):
        assert pass_.get_analysis(Twice).count == 10
        pass_.preserve(*preserved)

    manager, log = PassManager(), Log()
    manager.add_instrumentation(log)
    manager.add(use)
    manager.add(use)
    manager.run(module.operation)
    assert log.events == ["use", "Size", "Twice", "use", *built_again]


def test_parent_and_child_queries(module):
    def outer(op, pass_):
        pass_.get_analysis(Size)
        pass_.analyses.child(module.body.operations[0]).get(Size)
        pass_.preserve_all()

    def inner(op, pass_):
        seen.append((pass_.analyses.cached_for_parent(Size).count, pass_.analyses.cached(Size) is not None))

    seen, manager, log = [], PassManager(), Log()
    manager.add_instrumentation(log)
    manager.add(outer)
    manager.nest("func.func").add(inner)
    manager.run(module.operation)
    assert seen == [(5, True), (5, False)]
    assert log.events == ["outer", "Size", "Size", *["(func.func", "inner", ")"] * 2]
