"""Discovery, with distributions that the tests write into a folder on the import path."""

import json
import os
import textwrap

import pytest

PLUGIN = """
from dialecta.dialects import ext
from dialecta.plugins import hookimpl

class Own(ext.Dialect, name="{name}"):
    "Made for a test."

class NothingOp(Own.Operation, name="{op}", format="attr-dict"):
    "Does <nothing>."

@hookimpl
def dialecta_register_dialects(registry):
    registry.add_dialect(Own)
"""


@pytest.fixture
def install(tmp_path):
    def install(
        distribution, name, source=None, group="dialects", extra="", attribute="", requires=(), folder=tmp_path
    ):
        module = distribution.replace("-", "_")
        metadata = folder / f"{module}-1.2.dist-info"
        metadata.mkdir(parents=True)
        fields = ["Metadata-Version: 2.1", f"Name: {distribution}", "Version: 1.2"]
        (metadata / "METADATA").write_text("\n".join(fields + [f"Requires-Dist: {each}" for each in requires]))
        (metadata / "entry_points.txt").write_text(f"[dialecta.{group}]\n{name} = {module}{attribute}\n")
        source = PLUGIN.format(name=name, op="nothing") if source is None else source
        (folder / f"{module}.py").write_text(textwrap.dedent(source) + textwrap.dedent(extra))
        return metadata

    return install


def test_a_run_imports_only_what_it_uses(install, fresh_python):
    for number in range(200):
        install(f"dialect-other{number}", f"other{number}")
    imported = fresh_python(
        """
        import sys
        from dialecta._cli.opt import run_opt
        assert run_opt(["--canonicalize", "--cse", "-o", "out.mlir"]) == 0
        print(*{name.partition(".")[0] for name in sys.modules})
        """,
        input="func.func @f() { return }",
    ).split()
    assert {name for name in imported if name.startswith("dialect_")} == {"dialect_builtin", "dialect_func"}
    assert not {"pydantic", "numpy"} & set(imported)


def test_list_imports_nothing(install, command):
    install("dialect-trap", "trap", "raise SystemExit(7)")
    record = {"kind": "dialect", "name": "trap", "distribution": "dialect-trap", "version": "1.2"}
    assert record in json.loads(command("dialecta", "list", "--json").stdout)
    assert ["dialect", "trap", "dialect-trap", "1.2"] in map(str.split, command("dialecta", "list").stdout.splitlines())


BROKEN = {
    "missing": ("import not_there", "", "ModuleNotFoundError: No module named 'not_there'"),
    "syntax": ("def (", "", "SyntaxError"),
    "exits": ("print('noise'); raise SystemExit(3)", "", "SystemExit"),
    "stale": (PLUGIN.format(name="renamed", op="a"), "", "does not register it, so its metadata is stale"),
    "future": (None, "dialecta_manifest = {'api_version': 99}", "written for plugin API version 99"),
    "garbled": (None, "dialecta_manifest = {'api': 1}", "dialecta_manifest is invalid (api_version: Field required"),
    "halfway": (None, "@hookimpl\ndef dialecta_register_passes(registry): 1 / 0", "ZeroDivisionError"),
    "mistyped": (None, "@hookimpl\ndef dialecta_register_pases(registry): pass", "unknown hook"),
}


def test_a_broken_plugin_harms_only_the_runs_that_need_it(install, opt, command):
    for name, (source, extra, _) in BROKEN.items():
        install(f"dialect-{name}", name, source, extra=extra)
    install("dialect-sound", "sound")
    assert opt("--cse", input="sound.nothing").returncode == 0
    errors = opt("--split-input-file", input="\n// -----\n".join(f"{name}.nothing" for name in BROKEN)).stderr
    doctor = command("dialecta", "doctor", "--json")
    problems = {record["name"]: record["problem"] for record in json.loads(doctor.stdout) if record["problem"]}
    assert (doctor.returncode, problems.keys()) == (1, BROKEN.keys())
    for name, (_, _, cause) in BROKEN.items():
        assert f"cannot load the dialect '{name}' from dialect-{name} 1.2" in problems[name]
        assert cause in problems[name] and problems[name] in errors


def test_damaged_metadata_does_not_hide_other_plugins(install, opt, tmp_path):
    install("dialect-sound", "sound")
    install("dialect-damaged", "damaged")
    (tmp_path / "dialect_damaged-1.2.dist-info/entry_points.txt").write_text("[dialecta.dialects]\nno equals sign")
    assert opt("--cse", input="sound.nothing").returncode == 0
    assert opt("--canonicalize=max-iterations=3", input="sound.nothing").returncode == 0
    install("dialect-garbled", "garbled", extra=BROKEN["garbled"][1])
    assert BROKEN["garbled"][2] in opt(input="garbled.nothing").stderr


def test_doctor_finds_a_bad_format_and_passes_a_sound_environment(install, command):
    assert command("dialecta", "doctor").returncode == 0
    install("dialect-sloppy", "sloppy", extra="class BadOp(Own.Operation, name='bad', format='$x'): pass")
    assert "dialect_sloppy.BadOp: in its format, $x is not a field" in command("dialecta", "doctor").stdout


def test_a_failure_leaves_nothing_registered(install, fresh_python):
    install("dialect-halfway", "halfway", extra=BROKEN["halfway"][1])
    fresh_python("""
        import pytest
        from dialecta.ir import Context
        from dialecta.plugins import PluginError
        context = Context()
        for attempt in range(2):
            with pytest.raises(PluginError):
                context.dialects["halfway"]
        assert context.loaded_dialects == []
    """)


def test_two_claims_on_one_name_and_the_way_to_choose(install, opt):
    install("dialect-left", "twin", PLUGIN.format(name="twin", op="left"))
    install("dialect-right", "twin", PLUGIN.format(name="twin", op="right"))
    assert "provided by dialect-left 1.2 and by dialect-right 1.2" in opt(input="twin.right").stderr
    assert opt(input="twin.right", env={"DIALECTA_PREFER": "Dialect_Right"}).returncode == 0


def test_a_miss_is_remembered_until_refresh(install, fresh_python, tmp_path):
    install("dialect-late", "late")
    (tmp_path / "dialect_late-1.2.dist-info").rename(tmp_path / "hidden")
    fresh_python("""
        import os
        from dialecta import ir, plugins
        context = ir.Context()
        assert not context.is_registered_operation("late.nothing")
        os.rename("hidden", "dialect_late-1.2.dist-info")
        assert not context.is_registered_operation("late.nothing")
        plugins.refresh()
        assert context.is_registered_operation("late.nothing")
    """)


def test_hooks_for_contexts_instrumentation_pipelines_and_extensions(install, opt):
    hooks = """
        from dialecta.passmanager import PassInstrumentation

        @hookimpl
        def dialecta_setup_context(context):
            context.allow_unregistered_dialects = True

        class Announce(PassInstrumentation):
            def before_pass(self, pass_, op):
                print("running", pass_.name)

        @hookimpl
        def dialecta_instrumentations(manager):
            return [Announce()]
    """
    install("dialect-host", "host", extra=hooks)
    pipeline = """
        from dialecta.passmanager import NamedPipeline
        from dialecta.plugins import hookimpl

        @hookimpl
        def dialecta_register_passes(registry):
            registry.add_pass(NamedPipeline("tidy", "cse,canonicalize", "Clean up"))
    """
    install("tidy-pipeline", "tidy", pipeline, "passes")
    guest = """
        from dialect_host import Own, ext, hookimpl
        extension = ext.Extension("host.guest")

        class VisitOp(Own.Operation, name="guest.visit", extension=extension, format="attr-dict"):
            pass

        @hookimpl
        def dialecta_register_extensions(registry):
            registry.add_extension(extension)
    """
    install("host-guest", "host.guest", guest, "extensions")
    output = opt("--tidy", input='host.guest.visit\n"unknown.op"() : () -> ()').stdout
    assert output.startswith("running cse\nrunning canonicalize\nmodule {\n  host.guest.visit\n")


def test_doc(install, command):
    assert (
        "| `overflowFlags` | attribute | Integer overflow arith flags; by default none |"
        in command("dialecta", "doc", "arith").stdout
    )
    assert "did you mean 'arith'?" in command("dialecta", "doc", "arit").stderr


@pytest.mark.parametrize("name", ["My-Dialect", "../up", "class", "arith", "", 'a"b'])
def test_new_refuses_names_that_cannot_work(command, tmp_path, name):
    assert command("dialecta", "new", name).returncode == 1
    assert not list(tmp_path.iterdir())


def test_new_overwrites_nothing(command, tmp_path):
    (tmp_path / "dialect-toy").mkdir()
    assert "File exists" in command("dialecta", "new", "toy").stderr
    assert not list((tmp_path / "dialect-toy").iterdir())


def test_run_lines_pass_and_fail(command, tmp_path):
    for name, expected in (("it's good; really", "module"), ("bad", "absent")):
        (tmp_path / f"{name}.mlir").write_text(
            f"// RUN: dialecta-opt %s \\\n// RUN: | FileCheck %s\n// CHECK: {expected}\n"
        )
    (tmp_path / "other.mlir").write_text("// RUN: someone-elses-opt %s")
    assert "1 failed, 1 passed" in command("pytest", "-q", "-p", "no:cacheprovider").stdout


@pytest.mark.parametrize("hook", ["dialecta_setup_context(context)", "dialecta_instrumentations(manager)"])
def test_a_failing_hook_is_named_with_its_distribution(install, opt, command, hook):
    install("dialect-hooked", "hooked", extra=f"@hookimpl\ndef {hook}: raise KeyError('boom')")
    expected = f"the hook {hook.partition('(')[0]} of dialect-hooked 1.2 failed: KeyError: 'boom'"
    assert expected in opt(input="hooked.nothing").stderr
    assert expected in command("dialecta", "doctor").stdout


def test_a_second_attempt_at_a_broken_plugin_names_the_same_cause(install, fresh_python, tmp_path):
    (tmp_path / "half_base.py").write_text(
        "from dialecta.dialects import ext\nclass Half(ext.Dialect, name='half'): ..."
    )
    ops = "from half_base import Half\nclass X(Half.Operation, name='x'): ...\nclass T(Half.Type, name='t'): ..."
    install("dialect-half", "half", ops + "\nimport not_there")
    printed = fresh_python("""
        from dialecta.ir import Context
        for _ in range(2):
            try:
                Context().dialects["half"]
            except Exception as error:
                print(error)
    """)
    assert printed.count("No module named 'not_there'") == 2


@pytest.mark.parametrize(
    ("extra", "problem"),
    [
        ("from dialect_arith import MulIOp\n@ext.pattern\ndef p(op: MulIOp): ...", "needs an `Extension`"),
        ("Own.dependent_dialects = ('missing',)", "it needs the dialect 'missing'"),
        ("dialecta_manifest = {'api_version': 2, 'newer': True}", "written for plugin API version 2"),
    ],
)
def test_doctor_names_the_mistake(install, command, extra, problem):
    install("dialect-own", "own", extra=extra)
    assert problem in command("dialecta", "doctor").stdout


BARE = """
from dialecta.dialects import ext
from dialecta.passmanager import Pass

class Bare(ext.Dialect, name="bare"): ...
class NothingOp(Bare.Operation, name="nothing", format="attr-dict"): ...

class Greet(Pass, name="greet"):
    def run(self, op):
        print("hello")
"""


@pytest.mark.parametrize("is_named", [True, False])
def test_an_entry_point_needs_no_hook(install, opt, is_named):
    install("dialect-bare", "bare", BARE, attribute=":Bare" * is_named)
    install("greeter", "greet", BARE, "passes", attribute=":Greet" * is_named)
    assert opt("--greet", input="bare.nothing").stdout == "hello\nmodule {\n  bare.nothing\n}\n\n"


def test_only_the_first_copy_of_a_distribution_counts(install, opt, command, tmp_path):
    install("toy-x", "both", PLUGIN.format(name="both", op="new"))
    older = install("toy_x", "both", PLUGIN.format(name="both", op="old"), folder=tmp_path / "later")
    (older / "entry_points.txt").write_text("[dialecta.dialects]\nboth = toy_x\ndropped = toy_x\n")
    environment = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(tmp_path / "later")])}
    assert opt(input="both.new", env=environment).returncode == 0
    names = [record["name"] for record in json.loads(command("dialecta", "list", "--json", env=environment).stdout)]
    assert (names.count("both"), names.count("dropped")) == (1, 0)


def test_a_hook_may_have_another_name(install, opt):
    hooks = """
        @hookimpl(specname="dialecta_setup_context")
        def prepare(context): print("prepared")

        @hookimpl(specname="dialecta_instrumentations")
        def watch(manager):
            print("watching")
            return []
    """
    install("dialect-renamed", "renamed", extra=hooks)
    assert opt(input="renamed.nothing").stdout.startswith("prepared\nwatching\n")


def test_an_author_s_mistakes_are_located(install, opt, tmp_path):
    install("dialect-forgot", "forgot", PLUGIN.format(name="forgot", op="a").replace("@hookimpl\n", ""))
    assert f"{tmp_path}/dialect_forgot.py:11 lacks the decorator @hookimpl" in opt(input="forgot.a").stderr
    metadata = install("dialect-mine", "mine", "import json\n\n1 / 0")
    (metadata / "direct_url.json").write_text(json.dumps({"url": "file:///mine", "dir_info": {"editable": True}}))
    errors = opt(input="mine.a").stderr
    assert f"ZeroDivisionError: division by zero (at {tmp_path}/dialect_mine.py:3). Mend dialect-mine" in errors


def test_doctor_accepts_what_lacks_only_an_extra(install, command, opt):
    extra = ['dialect-absent; extra == "more"']
    install("lowerer", "lower-it", "import dialect_absent", "passes", requires=extra)
    install("needer", "greet", BARE, "passes", "Greet.dependent_dialects = ['absent']", requires=extra)
    waiting = "from dialecta.dialects import ext\nOPS = ext.Extension('absent.ops', module='dialect_absent')"
    install("extender", "absent.ops", waiting, "extensions", requires=extra)
    assert command("dialecta", "doctor").returncode == 0
    assert "it needs dialect_absent. Install lowerer[more]" in opt("--lower-it").stderr


def test_choosing_between_extensions_that_add_one_op(install, opt, command):
    install("dialect-host", "host")
    guest = """
        from dialect_host import Own, ext
        VISITS = ext.Extension("host")
        class VisitOp(Own.Operation, name="visit", extension=VISITS, format="`{side}` attr-dict"): ...
    """
    for side in ("left", "right"):
        install(f"guest-{side}", "host", guest.format(side=side), "extensions")
    assert "DIALECTA_PREFER=guest-left" in opt(input="host.nothing").stderr
    records = json.loads(command("dialecta", "doctor", "--json").stdout)
    assert {record["distribution"] for record in records if record["problem"]} == {"guest-left", "guest-right"}
    for side in ("left", "right"):
        assert (
            f"host.visit {side}"
            in opt(input='"host.visit"() : () -> ()', env={"DIALECTA_PREFER": f"guest_{side}"}).stdout
        )


def test_a_failing_instrumentation_fails_only_the_runs_that_use_its_plugin(install, fresh_python):
    install(
        "dialect-hooked", "hooked", extra="@hookimpl\ndef dialecta_instrumentations(manager): raise KeyError('boom')"
    )
    fresh_python("""
        import pytest
        from dialecta.plugins import PluginError
        from dialecta.testing import run_passes
        with pytest.raises(PluginError, match="boom"):
            run_passes("hooked.nothing", "cse")
        assert "module" in run_passes("", "cse")
    """)


def test_an_extension_imports_its_module_once_all_that_it_extends_is_needed(install, fresh_python, tmp_path):
    source = (
        "from dialecta.dialects import ext\nBOTH = ext.Extension(['ub', 'math'], requires=['cf'], module='spanning')"
    )
    install("spanner", "ub", source, "extensions")
    (tmp_path / "spanning.py").write_text(
        "from spanner import BOTH\nBOTH.on_load(lambda context: print(*context.loaded_dialects))"
    )
    printed = fresh_python("""
        import sys
        from dialecta.ir import Context
        context = Context()
        context.dialects["ub"]
        assert "spanning" not in sys.modules and context.loaded_dialects == ["ub"]
        context.dialects["math"]
    """)
    assert printed == "arith cf math ub\n"
