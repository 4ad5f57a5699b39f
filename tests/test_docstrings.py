import importlib
import inspect
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def public_modules():
    for root in (ROOT / "core", *ROOT.glob("plugins/*")):
        for path in root.glob("dialecta/**/*.py"):
            name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            if "._" not in name:
                yield name


def lacks_docstring(value):
    if not (inspect.isclass(value) or inspect.isfunction(value)) or not value.__module__.startswith("dialect"):
        return False
    # A class does not inherit `__doc__`, but a named tuple or a dataclass makes one up from its fields.
    return not value.__doc__ or value.__doc__.startswith(f"{value.__name__}(")


@pytest.mark.parametrize("name", sorted(public_modules()))
def test_every_public_class_and_function_has_a_docstring(name):
    module = importlib.import_module(name)
    public = getattr(module, "__all__", [each for each in vars(module) if not each.startswith("_")])
    assert [each for each in public if lacks_docstring(getattr(module, each))] == []
