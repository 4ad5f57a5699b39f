"""What each plugin's star imports gather, and what `from dialecta.dialects.NAME import *` gives."""

import ast
import importlib
import inspect
from pathlib import Path

import pytest

from dialecta import ir
from dialecta.dialects import ext

PLUGINS = Path(__file__).parents[1] / "plugins"


def modules(pattern):
    paths = [path.relative_to(PLUGINS).with_suffix("").parts[1:] for path in PLUGINS.glob(pattern)]
    return sorted(".".join(parts).removesuffix(".__init__") for parts in paths)


USERS_MODULES = modules("*/dialecta/dialects/**/*.py")
PACKAGES = modules("*/dialect_*/**/__init__.py")


def statements(module):
    return ast.parse(inspect.getsource(module)).body


def starred_modules(module):
    imports = [node for node in statements(module) if isinstance(node, ast.ImportFrom)]
    return [importlib.import_module(node.module) for node in imports if node.names[0].name == "*"]


def defined_names(module):
    """With their objects: the public names that a file defines, or gathers from other files."""
    defined = {name: value for source in starred_modules(module) for name, value in defined_names(source).items()}
    for node in statements(module):
        targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", ast.Pass())]
        names = [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
        names += [node.name] if isinstance(node, ast.ClassDef | ast.FunctionDef) else []
        defined |= {name: vars(module)[name] for name in names if name in vars(module) and not name.startswith("_")}
    return defined


@pytest.mark.parametrize("name", PACKAGES + USERS_MODULES)
def test_no_name_hides_one_that_a_file_defines(name):
    module = importlib.import_module(name)
    for source in starred_modules(module):
        hidden = [name for name, value in defined_names(source).items() if vars(module)[name] is not value]
        assert not hidden, f"{source.__name__} defines {hidden}: rename these, or the names that hide them"


@pytest.mark.parametrize("name", USERS_MODULES)
def test_a_star_import_gives_the_dialect_s_names_and_no_others(name):
    module = importlib.import_module(name)
    gathered = {each for source in starred_modules(module) for each in defined_names(source)}
    assert defined_names(module).keys() - gathered <= set(module.__all__)
    packages = [source.__name__.partition(".")[0] for source in starred_modules(module)]
    packages += ["dialect_to_llvm"] if packages and ".transform." in name else []  # it has the lowerings' ops
    passed_on = {name for name in module.__all__ if getattr(module, name) is getattr(ir, name, None)}
    assert not passed_on or passed_on >= {"Context", "InsertionPoint", "Operation", "Type", "Value"}
    for exported in set(module.__all__) - passed_on - {"ir", "Optional", "Sequence", "Union"}:
        value = getattr(module, exported)
        assert not exported.startswith("_") and not inspect.ismodule(value)
        assert value is not getattr(ext, exported, None)
        if isinstance(value, type) and packages:
            assert value.__module__.startswith(name) or value.__module__.partition(".")[0] in packages, exported


@pytest.mark.parametrize("name", [name for name in USERS_MODULES if name.count(".") == 2])
def test_every_declaration_is_exported(name):
    module = importlib.import_module(name)
    dialect, exported = module._Dialect, [getattr(module, each) for each in module.__all__]
    declared = [dialect, *dialect.operations, *dialect._types.values(), *dialect._attributes.values()]
    own = [each for each in declared if each.__module__.partition(".")[0] == dialect.__module__.partition(".")[0]]
    assert [each for each in own if each not in exported and not each.__name__.startswith("_")] == []


def test_imports_and_bases_stay_out_of_the_user_s_names():
    names = {}
    exec("from dialecta.dialects.scf import *; from dialecta.dialects.arith import *", names)
    assert {"ForOp", "for_", "build_loop_nest", "AddIOp", "CmpIPredicate", "FastMathFlagsAttr", "Arith"} < names.keys()
    assert not {"ArithOp", "Int", "Sequence", "ext", "patterns", "value_builder", "export"} & names.keys()
    assert names["Type"] is ir.Type and names["Operation"] is ir.Operation


def test_a_file_of_the_definition_hides_no_sub_module(fresh_python):
    found = fresh_python("from dialecta.dialects.transform import debug, pdl; print(debug.__name__, pdl.__name__)")
    assert found.split() == ["dialecta.dialects.transform.debug", "dialecta.dialects.transform.pdl"]


def test_a_misspelled_helper_is_refused():
    with pytest.raises(NameError, match="cannot export absent"):
        ext.export("dialecta.dialects.ub", "dialect_ub", ["absent"])
