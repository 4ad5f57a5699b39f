import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from worker_passes import AddResource, Declare, Die, LoadCf, Raise, RefuseOdd, Stamp

from dialecta import ir
from dialecta.passmanager import PassManager

SOURCE = (
    "".join(
        f"""
    func.func @f{n}(%x: i32, %c: i1) -> i32 {{
      %k = arith.constant {n} : i32
      %a = arith.addi %x, %k : i32
      %b = arith.addi %a, %k : i32 loc("named")
      %r = call @f{(n + 1) % 6}(%b, %c) {{id = distinct[0]<>, data = dense_resource<shared> : tensor<1xi8>}} : (i32, i1) -> i32
      "my.loop"() ({{ "my.jump"(%r)[^next] : (i32) -> () ^next(%y: i32): "my.end"(%y, %a) : (i32, i32) -> () }}) : () -> ()
      return %r : i32
    }}"""
        for n in range(6)
    )
    + '{-# dialect_resources: { builtin: { shared: "0x0100000007" } } #-}'
)


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        distributed = pytest.importorskip("distributed")
        settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
            yield client.get_executor()
    else:
        spawning = multiprocessing.get_context("spawn")
        with ThreadPoolExecutor(3) if request.param == "threads" else ProcessPoolExecutor(2, spawning) as pool:
            yield pool


def outcome(passes, executor=None, runs=1):
    """The IR, the diagnostics and the error of running the passes on each function."""
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        module, manager, said, error = ir.Module.parse(SOURCE), PassManager(executor=executor), [], None
        first, nested = module.body.operations[0], manager.nest("func.func")
        context.attach_diagnostic_handler(lambda item: said.append(f"{item.location} {item.message}") or True)
        for pass_ in passes:
            nested.add(pass_)
        try:
            for run in range(runs):
                for pass_ in passes:
                    if isinstance(pass_, Stamp):
                        pass_.level = run
                manager.run(module.operation)
        except ir.MLIRError as failure:
            error = str(failure)
        assert first in module.body.operations
        return module.operation.get_asm(enable_debug_info=True), said, error


def test_the_ir_and_the_diagnostics_are_those_of_a_serial_run(executor):
    stamp = Stamp()
    parallel = outcome(["canonicalize", stamp, "cse"], executor)
    assert parallel == outcome(["canonicalize", Stamp(), "cse"])
    assert (len(parallel[1]), stamp.statistics["stamped"]) == (6, 6)


def test_so_are_failures(executor):
    parallel = outcome([RefuseOdd(), "canonicalize"], executor)
    assert parallel == outcome([RefuseOdd(), "canonicalize"])
    assert parallel[2].count("is odd") == 3


def test_workers_never_have_the_state_of_an_older_generation(executor):
    assert outcome([LoadCf(), Stamp()], executor, runs=2)[0].count('my.state = "1 True"') == 6


@pytest.mark.parametrize("pass_", [Die(), lambda op: None], ids=["dies", "cannot be pickled"])
def test_a_lost_worker_gives_an_error_and_leaves_the_ir(pass_):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        text, _, error = outcome(["canonicalize", pass_], pool)
    assert "a parallel worker failed, and the IR is as it was" in error
    assert text == outcome([])[0]


def test_jobs_on_the_command_line(opt):
    flags = (
        "--allow-unregistered-dialect",
        "--mlir-print-debuginfo",
        "-p",
        "builtin.module(func.func(canonicalize,cse))",
    )
    assert opt(*flags, "--jobs", "2", input=SOURCE).stdout == opt(*flags, input=SOURCE).stdout != ""


@pytest.mark.parametrize("pass_", [Declare, AddResource])
def test_processes_give_new_siblings_and_resources_as_a_serial_run_does(pass_):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert outcome([pass_()], pool) == outcome([pass_()])


def test_a_worker_s_exception_is_the_cause(executor, context):
    manager = PassManager(executor=executor)
    manager.nest("func.func").add(Raise())
    with pytest.raises(ir.MLIRError) as raised:
        manager.run(ir.Module.parse(SOURCE).operation)
    assert isinstance(raised.value.__cause__, KeyError)
