import html
import re
import shutil
import subprocess

import pytest

MARKUP = "</pre><img src=x onerror=document.title=1><script>document.title=2</script>&amp;"
SOURCE = f"""
func.func @first(%x: i32) -> i32 {{
  %one = arith.constant 1 : i32
  %a = arith.addi %x, %one : i32
  %b = arith.addi %x, %one : i32
  %c = arith.addi %b, %one : i32
  %d = arith.muli %a, %c {{note = "{MARKUP}\\22\\\\"}} : i32
  return %d : i32
}}
func.func private @second()
"""
PIPELINE = "--pass-pipeline=builtin.module(func.func(cse),func.func(canonicalize),cse)"
FAILING = "--pass-pipeline=builtin.module(func.func(cse,canonicalize{max-iterations=1 test-convergence=true}))"


@pytest.mark.parametrize(
    "flags",
    [
        "--mlir-print-ir-before=cse --mlir-print-ir-after=canonicalize",
        "--mlir-print-ir-before-all --mlir-print-ir-after-all",
        "--mlir-print-ir-after-all --mlir-print-ir-after-change",
        "--mlir-print-ir-after-all --mlir-print-ir-module-scope --mlir-print-op-generic",
        "--dump-pass-pipeline",
    ],
)
def test_dumps_are_those_of_mlir_opt(opt, mlir_opt, flags):
    arguments = (PIPELINE, "--mlir-disable-threading", *flags.split())
    assert opt(*arguments, input=SOURCE).stderr == mlir_opt(*arguments, input=SOURCE).stderr


def test_a_dump_after_failure_only(opt):
    dumps = re.findall("IR Dump .*", opt(FAILING, "--mlir-print-ir-after-failure", input=SOURCE).stderr)
    assert dumps == ["IR Dump After Canonicalizer Failed (canonicalize) //----- //"]


def test_a_tree_of_dumps_stays_in_its_folder(opt, tmp_path):
    source = SOURCE.replace("@second", '@"../../escape"')
    opt(PIPELINE, "--mlir-print-ir-after-all", "--mlir-print-ir-tree-dir=tree", input=source)
    files = sorted(
        path.relative_to(tmp_path / "tree/builtin_module_no-symbol-name") for path in tmp_path.rglob("*.mlir")
    )
    assert [path.as_posix() for path in files] == [
        "1_cse.mlir",
        "func_func_..%2F..%2Fescape/0_0_cse.mlir",
        "func_func_..%2F..%2Fescape/0_1_canonicalize.mlir",
        "func_func_first/0_0_cse.mlir",
        "func_func_first/0_1_canonicalize.mlir",
    ]


def test_timing_and_statistics(opt):
    report = opt(PIPELINE, "--mlir-timing", "--mlir-pass-statistics", input=SOURCE).stderr
    assert "'func.func' Pipeline\n  CSE\n    (S) 1 num-cse'd\n" in report
    rows = [row for row in re.findall(r"%\)  (.*)", report) if "(A)" not in row]
    assert rows == ["Parser", "'func.func' Pipeline", "  CSE", "  Canonicalizer", "CSE", "Output", "Rest", "Total"]


@pytest.mark.parametrize("local", [False, True])
def test_a_crash_reproducer_fails_again(opt, tmp_path, local):
    flags = ["--mlir-pass-pipeline-crash-reproducer=again.mlir", *["--mlir-pass-pipeline-local-reproducer"] * local]
    assert "reproducer generated at `again.mlir`" in opt(FAILING, *flags, input=SOURCE).stderr
    text = (tmp_path / "again.mlir").read_text()
    assert ("(cse," in text, text.count("arith.addi")) == ((False, 2) if local else (True, 3))
    assert "did not converge" in opt("again.mlir", "--run-reproducer").stderr


def test_each_tool_replays_the_other_s_reproducers(opt, mlir_opt):
    for writer, reader in ((opt, mlir_opt), (mlir_opt, opt)):
        expected = writer(PIPELINE, "--mlir-generate-reproducer=whole.mlir", input=SOURCE).stdout
        assert reader("whole.mlir", "--run-reproducer").stdout == expected != ""
        flags = ("--mlir-pass-pipeline-crash-reproducer=local.mlir", "--mlir-pass-pipeline-local-reproducer")
        writer(FAILING, "--mlir-disable-threading", *flags, input=SOURCE)
        assert reader("local.mlir").returncode == 0
        assert reader("local.mlir", "--run-reproducer").returncode == 1


def test_a_report_does_not_take_the_place_of_the_input(opt, tmp_path):
    (tmp_path / "model.mlir").write_text(SOURCE)
    done = opt("--cse", "--report", "model.mlir")
    assert done.returncode == 1 and "would write over 'model.mlir'" in done.stderr
    assert (tmp_path / "model.mlir").read_text() == SOURCE


def test_the_report_in_a_browser(opt, tmp_path):
    assert opt(PIPELINE, "--report", "report.html", input=SOURCE).returncode == 0
    assert "<script" not in (tmp_path / "report.html").read_text()
    browser_api = pytest.importorskip("playwright.sync_api")
    if shutil.which("chromium") is None:
        pytest.skip("chromium is not installed")
    with browser_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert (page.title(), len(requests), page.locator("img, script").count()) == ("Passes on <stdin>", 1, 0)
        assert MARKUP in page.locator("pre > span", has_text="arith.muli").first.inner_text()
        assert re.search(r"canonicalize\s+[\d.]+ ms\s+2\s+1\s+0\s+add_constant_to_sum × 1", page.inner_text("table"))


def test_the_op_graph_is_graphviz_and_keeps_text_as_text(opt):
    flag = "--view-op-graph=max-label-len=200 print-control-flow-edges"
    graph = opt(flag, input=SOURCE).stderr
    assert graph.count(" -> v") == 9 + 6
    if shutil.which("dot") is None:
        pytest.skip("graphviz is not installed")
    drawing = subprocess.run(["dot", "-Tsvg"], input=graph, capture_output=True, text=True, check=True).stdout
    assert MARKUP in html.unescape(drawing) and "<script" not in drawing
