import copy
import gc
import pickle
import sys
import sysconfig
import threading
import tracemalloc

import pytest

from dialecta import ir
from dialecta.passmanager import PassManager

DEPTH = 1000


def nested(opening, core, closing, depth=DEPTH):
    return opening * depth + core + closing * depth


DEEP = {
    "generic regions": nested('"my.op"() ({\n', "", "}) : () -> ()\n"),
    "custom regions": nested("module {\n", "func.func @f() { %0 = arith.constant 1 : i8 return }", "}\n"),
    "types": f'"my.op"() : () -> {nested("tuple<", "i1", ">")}',
    "function types": f'"my.op"() : () -> ({nested("(", "i1", ") -> ()")})',
    "attributes": f'"my.op"() {{a = {nested("[{b = ", "affine_map<() -> ()>", "}]", DEPTH // 2)}}} : () -> ()',
    "locations": f'"my.op"() : () -> () loc({nested(chr(34) + "n" + chr(34) + "(", "unknown", ")")})',
    "elements": f'"my.op"() {{a = dense<{nested("[", "1, 2", "]")}> : tensor<{"1x" * (DEPTH - 1)}2xi8>}} : () -> ()',
    "affine": f'"my.op"() {{a = affine_map<(i) -> ({nested("(", "i", " floordiv 3)")})>}} : () -> ()',
}


@pytest.mark.parametrize("text", DEEP.values(), ids=DEEP)
def test_a_thousand_levels_in_every_algorithm(context, text):
    settings = sys.getrecursionlimit(), gc.isenabled()
    module = ir.Module.parse(text)
    PassManager.parse("builtin.module(canonicalize,cse)").run(module.operation)
    for options in ({}, {"print_generic_op_form": True, "enable_debug_info": True}):
        printed = module.operation.get_asm(**options)
        assert ir.Module.parse(printed).operation.get_asm(**options) == printed
    assert str(copy.deepcopy(module)) == str(pickle.loads(pickle.dumps(module))) == str(module)
    assert list(module.operation.walk())
    module.operation.erase()
    assert (sys.getrecursionlimit(), gc.isenabled()) == settings


def doubling_aliases(count):
    return "#a0 = [1]\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(count))


TOO_MUCH = {
    "regions": (nested("module {", "", "}", 50_000), "nesting is deeper than the limit of 2048"),
    "types": (f"!t = {nested('tuple<', '', '>', 50_000)}", "nesting is deeper than the limit of 2048"),
    "negations": (f"#m = affine_map<() -> ({'-' * 50_000}1)>", "nesting is deeper than the limit of 2048"),
    "alias chain": ("!t0 = i1\n" + "".join(f"!t{n + 1} = tuple<!t{n}>\n" for n in range(5000)), "nests deeper"),
    "alias expansion": (doubling_aliases(200), "expands to more than"),
    "alias uses": (doubling_aliases(21) + '"my.op"() {a = #a21} : () -> ()\n' * 200, "uses of aliases expand"),
    "wide elements": (f"#d = dense<{list(range(3000))}> : tensor<3000xi16777215>", "more than the limit"),
    "divisions": (f"#m = affine_map<(d0)[s0] -> (d0{' floordiv s0' * 3000})>", "nesting is deeper than the limit"),
    "result count": (f'%0:{"9" * 5000} = "my.op"() : () -> i1', "operation defines 1 results"),
    "digits": (f"#n = {'9' * 200_000} : i8", "at most 100000 digits"),
    "width": (f"!t = i{'9' * 9000}", "bitwidth is limited"),
    "dimension": (f"!t = tensor<{'9' * 9000}xi1>", "invalid dimension"),
    "results": ('%0:99999999999999 = "my.op"() : () -> i1', "operation defines 1 results"),
}


@pytest.mark.parametrize(("text", "message"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_past_a_limit_the_error_is_located(opt, text, message):
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    done = opt("--allow-unregistered-dialect", input=text, preexec_fn=cap)
    assert (done.returncode, done.stderr[:8]) == (1, "<stdin>:")
    assert message in done.stderr


def test_a_splat_stays_a_splat(context):
    type = "tensor<1000000000x1000000000xi32>"
    module = ir.Module.parse(
        f"func.func @f() -> {type} {{ %0 = arith.constant dense<2> : {type}"
        f" %1 = arith.muli %0, %0 : {type} return %1 : {type} }}"
    )
    PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    assert "dense<4>" in str(module)


def work(number):
    with ir.Context():
        module = ir.Module.parse(
            f"func.func @f{number}() -> i64 {{ %0 = arith.constant {number} : i64\n"
            "%1 = arith.addi %0, %0 : i64\n return %1 : i64 }"
        )
        PassManager.parse("builtin.module(canonicalize)").run(module.operation)
        return str(module)


def test_contexts_in_threads_do_not_interfere():
    settings, results = (sys.getrecursionlimit(), gc.isenabled()), {}

    def run(first):
        for number in range(first, first + 25):
            results[number] = work(number)
        with ir.Context():
            ir.Type.parse(nested("tuple<", "i1", ">"))

    threads = [threading.Thread(target=run, args=(first,)) for first in range(0, 100, 25)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert all(f"arith.constant {2 * number} : i64" in results[number] for number in range(100))
    assert (sys.getrecursionlimit(), gc.isenabled()) == settings


def test_building_gives_the_collector_its_thresholds_back(context):
    found, block = gc.get_threshold(), ir.Module.create().body
    with pytest.raises(KeyError), ir.InsertionPoint(block), ir.InsertionPoint(block):
        assert gc.isenabled() and gc.get_threshold()[:2] == found[:2]
        raise KeyError
    assert gc.get_threshold() == found
    try:
        with ir.InsertionPoint(block):
            gc.set_threshold(123, *found[1:])
            chosen = gc.get_threshold()
        assert gc.get_threshold() == chosen
    finally:
        gc.set_threshold(*found)


def test_dropped_contexts_are_freed():
    def used_after(numbers):
        for number in numbers:
            work(number)
        gc.collect()
        return len(gc.get_objects()), tracemalloc.get_traced_memory()[0]

    work(0)
    tracemalloc.start()
    try:
        (objects_before, bytes_before), (objects, bytes) = used_after(range(20)), used_after(range(20, 170))
    finally:
        tracemalloc.stop()
    assert objects - objects_before < 100
    if not sysconfig.get_config_var("Py_GIL_DISABLED"):  # such a build frees the tables of dictionaries late
        assert bytes - bytes_before < 20_000
