import textwrap

import pytest


@pytest.fixture
def package(tmp_path):
    def write(name, *initializers):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("from dialecta.plugins import Site\nsite = Site(__name__)\n")
        for number, source in enumerate(initializers):
            (tmp_path / name / f"_site_initialize_{number}.py").write_text(textwrap.dedent(source))

    return write


def test_two_sites_and_the_default_share_nothing(package, fresh_python):
    package(
        "first",
        """
        from dialecta.ir import append_load_on_create_dialect
        def register_dialects(registry):
            registry.add_plugin("dialect_func")
            append_load_on_create_dialect("func")
        """,
        """
        disable_multithreading = True
        casters = False
        def register_passes(registry):
            registry.add_plugin("dialect_builtin.passes.cse")
        def context_init_hook(context):
            context.is_first = True
        """,
    )
    package("second", "from dialect_ub import UB\ndef register_dialects(registry): registry.add_dialect(UB)")
    fresh_python("""
        import pickle, pytest, first, second
        from dialecta import ir
        from dialecta.dialects import ub
        from dialecta.passmanager import PassManager
        from dialecta.plugins import PluginError

        one, two, default = first.site.Context(), second.site.Context(), ir.Context()
        assert (one.available_dialects, two.available_dialects) == (["builtin", "func"], ["builtin", "ub"])
        assert [context.loaded_dialects for context in (one, two, default)] == [["func"], [], []]
        assert [hasattr(context, "is_first") for context in (one, two, default)] == [True, False, False]
        assert (one.get_num_threads(), one._casters, two._casters) == (1, False, True)
        PassManager.parse("any(cse)", one)
        with pytest.raises(ValueError, match="does not refer to a registered pass"):
            PassManager.parse("any(cse)", two)
        with pytest.raises(ir.MLIRError, match="Dialect `ub' not found"):
            ir.Module.parse("ub.unreachable", one)
        with one, ir.Location.unknown(), pytest.raises(PluginError, match="has not registered the dialect 'ub'"):
            ub.UnreachableOp()
        assert pickle.loads(pickle.dumps(ir.Module.parse("", one))).context.is_first
        assert first.site.run_opt(["--canonicalize"]) == 1 and first.site.run_opt(["--cse"]) == 0
    """)


def test_a_site_reads_no_metadata(package, fresh_python):
    package("frozen", "def register_dialects(registry): registry.add_plugin('dialect_func')")
    output = fresh_python(
        """
        import importlib_metadata
        importlib_metadata.distributions = importlib_metadata.entry_points = None
        import frozen
        frozen.site.main()
        """,
        input="func.func private @f()",
    )
    assert output == "module {\n  func.func private @f()\n}\n\n"


def test_a_site_lists_the_modules_that_it_needs_and_no_others(package, fresh_python, tmp_path):
    package(
        "frozen",
        """
        def register_dialects(registry): registry.add_plugin("dialect_func", "dialect_scf", "dialect_tensor")
        def register_passes(registry): registry.add_plugin("dialect_builtin.passes.canonicalize")
        """,
    )
    (tmp_path / "in.mlir").write_text("""
        func.func @f(%c: i1, %t: tensor<2xi8>) -> tensor<2xi8> {
          %0 = scf.if %c -> tensor<2xi8> { scf.yield %t : tensor<2xi8> } else { scf.yield %t : tensor<2xi8> }
          %1 = tensor.cast %0 : tensor<2xi8> to tensor<2xi8>
          return %1 : tensor<2xi8>
        }""")
    modules = fresh_python("import frozen; print(frozen.site.modules())")
    output = fresh_python(f"""
        import importlib, sys
        for name in {modules.strip()}:
            importlib.import_module("dialecta.plugins" if name.startswith("frozen") else name)
        held = set(sys.modules)
        unwanted = {{"llvmlite", "numpy", "pytest", "dialect_bufferization", "dialect_linalg", "dialect_transform"}}
        assert not held & unwanted, held & unwanted

        import frozen
        assert frozen.site.run_opt("in.mlir --canonicalize=top-down=false --report r.html --emit-bytecode -o b".split()) == 0
        assert frozen.site.run_opt(["b", "--mlir-timing"]) == 0
        late = [name for name in sys.modules.keys() - held if name.startswith("dialect")]
        assert not late, late
    """)
    assert "return %arg1" in output and "'frozen._site_initialize_0'" in modules


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_there", "ModuleNotFoundError"),
        ("def register_dialects(registry): 1 / 0", "ZeroDivisionError"),
        ("casters = 'sometimes'", "a setting is invalid (casters:"),
    ],
)
def test_an_error_in_an_initializer_is_not_the_end_of_the_list(package, fresh_python, source, cause):
    package("faulty", "", source)
    message = fresh_python("try: import faulty\nexcept Exception as error: print(error)")
    assert message.startswith("the site initializer faulty._site_initialize_1 failed") and cause in message


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def context_init_hook(context): 1 / 0", "the context_init_hook of faulty._site_initialize_0 failed"),
        ("load_on_create_dialects = ['nope']", "loads the dialect 'nope' on creation, but has not registered it"),
    ],
)
def test_other_faults_of_a_site_are_named(package, fresh_python, source, message):
    package("faulty", source)
    code = "from dialecta.plugins import *\ntry: __import__('faulty').site.Context()\nexcept PluginError as error: print(error)"
    assert message in fresh_python(code)


def test_a_plugin_brings_the_dialects_that_it_needs(package, fresh_python):
    package("algebra", "def register_dialects(registry): registry.add_plugin('dialect_linalg', 'dialect_func')")
    output = fresh_python(
        "import algebra; algebra.site.main()",
        input="func.func @f(%a: memref<2xf32>) { linalg.exp ins(%a : memref<2xf32>) outs(%a : memref<2xf32>) return }",
    )
    assert "linalg.exp" in output
