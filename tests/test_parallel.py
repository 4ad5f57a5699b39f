import concurrent.futures
import multiprocessing
import os
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pytest
from worker_passes import AddResource, Declare, Die, LoadCf, Raise, RefuseOdd, Stamp

from dialecta import ir
from dialecta.passmanager import PassManager

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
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
        settings = {"n_workers": 2, "threads_per_worker": 1, **LOCAL}
        with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
            yield client.get_executor()
    else:
        spawning = multiprocessing.get_context("spawn")
        with ThreadPoolExecutor(3) if request.param == "threads" else ProcessPoolExecutor(2, spawning) as pool:
            yield pool


def outcome(passes, executor=None, runs=1, jobs=1):
    """The IR, the diagnostics and the error of running the passes on each function."""
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        module, manager, said, error = ir.Module.parse(SOURCE), PassManager(executor=executor, jobs=jobs), [], None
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


def test_a_lost_worker_gives_an_error_and_leaves_the_ir():
    text, _, error = outcome(["canonicalize", Die()], jobs=2)
    assert "a parallel worker failed, and the IR is as it was" in error
    assert text == outcome([])[0]


def test_a_pass_that_cannot_be_sent_runs_serially():
    lock, seen = threading.Lock(), []

    def record(op):
        with lock:
            seen.append(op)

    with pytest.warns(RuntimeWarning, match="run serially.*lock"):
        assert outcome(["canonicalize", record], jobs=2) == outcome(["canonicalize"])
    assert len(seen) == 6


def test_a_cluster_gets_a_batch_for_each_of_its_threads(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    with distributed.LocalCluster(n_workers=1, threads_per_worker=5, **LOCAL) as cluster:
        with distributed.Client(cluster) as client:
            executor, batches = client.get_executor(), []
            submit = executor.submit
            executor.submit = lambda *task: batches.append(task) or submit(*task)
            assert outcome(["canonicalize"], executor) == outcome(["canonicalize"])
    assert len(batches) == 5


@pytest.mark.skipif(sys.version_info < (3, 14), reason="there is no pool of interpreters")
def test_a_pool_of_interpreters_gets_copies():
    with concurrent.futures.InterpreterPoolExecutor(2) as pool:
        assert outcome(["canonicalize", "cse"], pool) == outcome(["canonicalize", "cse"])


@pytest.mark.parametrize("prelude", ["", "import jax; jax.numpy.ones(2).sum().item()"], ids=["plain", "after jax"])
def test_a_script_with_no_guard_sends_all_that_it_defines(command, tmp_path, prelude):
    if prelude and find_spec("jax") is None:
        pytest.skip("jax is not installed")
    script = Path(__file__).with_name("support") / "unguarded_script.py"
    (tmp_path / "script.py").write_text(f"{prelude}\n{script.read_text()}")
    done = command(sys.executable, "-W", "error", "script.py", timeout=100)
    assert (done.returncode, done.stderr, done.stdout) == (0, "", "started\nthe same\n")


def test_jobs_that_share_a_process_keep_their_casters_apart(fresh_python):
    pytest.importorskip("distributed")
    cluster = f"Client(processes=False, protocol='tcp', n_workers=1, threads_per_worker=4, **{LOCAL})"
    script = (Path(__file__).with_name("support") / "unguarded_script.py").read_text()
    script = script.replace("jobs=jobs", "executor=client.get_executor() if jobs > 1 else None")
    script = script.replace("os.getpid()", "get_ident()")
    prelude = f"from threading import get_ident\nfrom distributed import Client\nclient = {cluster}\n"
    assert fresh_python(prelude + script + "client.shutdown()") == "started\nthe same\n"


def test_a_child_that_is_forked_during_a_rewrite_collects_garbage(fresh_python):
    assert "True True" in fresh_python("""
        import gc, os
        from dialecta import ir, rewrite

        def fork(op, rewriter):
            if not os.fork():
                print(gc.isenabled(), gc.get_threshold() == thresholds, flush=True)
                os._exit(0)
            return os.wait()

        thresholds = gc.get_threshold()
        with ir.Context(), ir.InsertionPoint((module := ir.Module.parse("func.func private @f()")).body):
            patterns = rewrite.RewritePatternSet()
            patterns.add("func.func", fork)
            rewrite.apply_patterns_and_fold_greedily(module, patterns.freeze())
    """)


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
