"""Every fold and canonicalization of arith, math, complex, index and affine keeps what a program computes.

Random functions are interpreted before and after, on edge values. Where the first run gives poison or is undefined,
the second may do anything. To try more programs: `FOLD_SEEDS=100 pytest tests/test_folds_by_execution.py`.
"""

import math
import os

import numpy as np
import pytest
from affine_programs import affine_functions
from foldable_programs import INTEGERS, expressions, width_of
from reference_interpreter import Body, Run
from reference_numbers import UndefinedError, signed

from dialecta._rewrite.patterns import canonicalization_patterns
from dialecta.execution_engine import compile_module
from dialecta.ir import Module
from dialecta.passmanager import PassManager

SEEDS = range(int(os.environ.get("FOLD_SEEDS", "1")))
SPARE_SEEDS = 4  # for as long as a rewrite has not applied
DIALECTS = ["arith", "math", "complex", "index", "affine"]
INPUTS = 10
NEVER_FOLD = {"arith.scaling_extf", "arith.scaling_truncf"}  # they override the fold of other casts with none


@pytest.fixture(autouse=True)
def quiet_arithmetic(context):
    with np.errstate(all="ignore"):
        yield


def functions_of(dialect, seed):
    return affine_functions(seed) if dialect == "affine" else list(expressions(dialect, seed))


def module_of(functions, pipeline=""):
    module = Module.parse("".join(function.text(f"f{at}") for at, function in enumerate(functions)))
    PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
    return module


def outcome(body, inputs, **options):
    """The results and then the accesses to memory; None if the run is undefined."""
    run = Run(**options)
    try:
        return [*run.body(body, inputs), run.accesses]
    except UndefinedError:
        return None


def refines(new, old, is_approximate):
    """Whether `new` may take the place of `old`. Comparing the text tells 0 from -0, and takes all NaNs for equal."""
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(new) == len(old) and all(refines(*pair, is_approximate) for pair in zip(new, old, strict=True))
    if is_approximate and old and new and math.isclose(new, old, rel_tol=1e-6, abs_tol=2e-45):
        return True
    return old is None or repr(new) == repr(old)


def watch_rewrites(context, dialect, monkeypatch):
    """Returns the names of the dialect's folds and patterns. Each leaves the set when it first applies."""
    idle = set()

    def watched(function, name):
        def call(*arguments):
            result = function(*arguments)
            if result is not None and result is not False:
                idle.discard(name)
            return result

        idle.add(name)
        return call

    def is_own(function):
        return function.__module__.startswith(f"dialect_{dialect}.")

    ops = context.dialects[dialect]._operations
    for op in ops.values():
        if not op._is_constant and op.OPERATION_NAME not in NEVER_FOLD:
            # The core's own hooks, such as that for a cast to the same type, need not apply to every op.
            folds = [watched(fold, op.OPERATION_NAME) if is_own(fold) else fold for fold in op._spec.folds]
            monkeypatch.setattr(op._spec, "folds", folds)
    for pattern in canonicalization_patterns(context):
        if is_own(pattern.function):
            monkeypatch.setattr(pattern, "function", watched(pattern.function, pattern.name))
    return idle


@pytest.mark.parametrize("dialect", DIALECTS)
def test_canonicalization_keeps_results(context, dialect, monkeypatch):
    idle, failures, runs, defined_runs = watch_rewrites(context, dialect, monkeypatch), [], 0, 0
    assert idle
    for seed in range(len(SEEDS) + SPARE_SEEDS):
        if seed not in SEEDS and not idle:
            break
        functions = functions_of(dialect, seed)
        before, after = module_of(functions), module_of(functions, "canonicalize")
        for function, *ops in zip(functions, before.body, after.body, strict=True):
            old, new = (Body(op.regions[0].entry) for op in ops)
            for at in range(INPUTS if function.arguments else 2):
                index_width = 32 if dialect == "index" and at % 2 else 64
                types = function.arguments.values()
                inputs = [
                    value % 2**index_width if type == "index" else value
                    for value, type in zip(function.inputs(), types, strict=True)
                ]
                options = {"lane": at % function.lanes, "index_width": index_width}
                expected = outcome(old, inputs, **options)
                runs, defined_runs = runs + 1, defined_runs + (expected is not None and None not in expected)
                if expected and not refines(
                    actual := outcome(new, inputs, wraps=True, **options), expected, function.is_approximate
                ):
                    failures.append(f"{ops[0]}\n{ops[1]}\non {inputs}, {options}: {expected} became {actual}")
                    break
    assert not failures, f"{len(failures)} functions changed, such as:\n" + "\n\n".join(sorted(failures, key=len)[:6])
    assert not idle, f"no function exercises {sorted(idle)}: add their ops to the generators"
    assert defined_runs > runs / 3


@pytest.mark.parametrize(
    ("dialect", "pipeline"), [("arith", ""), ("arith", "arith-expand"), ("math", ""), ("index", ""), ("affine", "")]
)
def test_compiled_integer_code_agrees(dialect, pipeline):
    """So the lowerings compute what the folds do, and the interpreter is checked in its turn."""
    for seed in SEEDS:
        functions = [
            function
            for function in functions_of(dialect, seed)
            if function.lanes == 1
            and function.arguments
            and {*function.arguments.values(), *function.results.values()} <= {*INTEGERS}
            and not any(": f" in line or ": bf" in line for line in function.lines)
        ][seed % 3 :: 3]
        compiled = compile_module(module_of(functions, pipeline), opt_level=0)
        for at, (function, op) in enumerate(zip(functions, module_of(functions).body, strict=True)):
            body, types = Body(op.regions[0].entry), function.arguments.values()
            for inputs in [function.inputs() for _ in range(INPUTS)]:
                expected = outcome(body, inputs)
                if expected is not None and None not in expected:
                    given = [
                        bool(word) if type == "i1" else signed(word, width_of(type))
                        for word, type in zip(inputs, types, strict=True)
                    ]
                    results = np.atleast_1d(getattr(compiled, f"f{at}")(*given))
                    words = [
                        int(each) % 2 ** width_of(type)
                        for each, type in zip(results, function.results.values(), strict=True)
                    ]
                    assert words == expected[:-1], f"{op}\non {given}"


@pytest.mark.parametrize("operator", ["floordiv", "ceildiv", "mod"])
def test_compiled_affine_division_at_the_extremes(operator):
    module = Module.parse(f"""
        func.func @f(%a: index, %b: index) -> index {{
          %r = affine.apply affine_map<(d0)[s0] -> (d0 {operator} s0)>(%a)[%b]
          return %r : index
        }}""")
    body, compiled = Body(module.body.last_op.regions[0].entry), compile_module(module, opt_level=0)
    for a in (-(2**63), 1 - 2**63, -10, -1, 0, 1, 10, 2**63 - 1):
        for b in (1, 2, 10, 2**63 - 1):
            assert int(compiled.f(a, b)) % 2**64 == outcome(body, [a % 2**64, b])[0], (a, b)
