"""Puts the declarations together as the files of a plugin."""

from __future__ import annotations

import keyword
from collections.abc import Sequence
from importlib import resources
from typing import NamedTuple

from dialect_tablegen.catalog import BUILDER_MAKERS, Catalog, Missing
from dialect_tablegen.constraints import Constraints
from dialect_tablegen.enums import declare_enum
from dialect_tablegen.modules import NOTICE, defined_in, module_source
from dialect_tablegen.operations import OpDeclaration
from dialect_tablegen.parametric import Parametric
from dialect_tablegen.recognition import shared_parsers
from dialect_tablegen.report import report, summary
from dialect_tablegen.rules import declare_rules
from dialect_tablegen.source import Names, class_source, docstring, literal

_DIALECT_HOOKS = {
    "hasConstantMaterializer": (Missing.REWRITE, ".materialize_constant"),
    "hasCanonicalizer": (Missing.REWRITE, ""),
    "hasOperationAttrVerify": (Missing.VERIFIER, ".verify_attribute"),
    "hasRegionArgAttrVerify": (Missing.VERIFIER, ".verify_argument_attribute"),
    "hasRegionResultAttrVerify": (Missing.VERIFIER, ".verify_result_attribute"),
}
_PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "dialect-{name}"
version = "0.1.0"
description = "The {namespace} dialect for Dialecta"
requires-python = ">=3.11"
dependencies = ["dialecta~=0.1.0"]

[project.entry-points."dialecta.dialects"]
{namespace} = "dialect_{name}:{class_name}"

[tool.hatch.build.targets.wheel]
packages = ["dialect_{name}", "dialecta"]
# The marker is for type checkers in an editable install. Dialecta's own wheel has it, and no file may be in two.
exclude = ["dialecta/dialects/py.typed"]

[tool.ruff]
line-length = 120
lint.isort.known-first-party = ["dialecta", "dialect_{name}"]
lint.ignore = ["F403", "F405"]  # names are gathered with star imports

[tool.mypy]
strict = true
explicit_package_bases = true
"""


class Project(NamedTuple):
    namespace: str
    package: str
    class_name: str
    summary: str
    generated: dict[str, str]
    """By path: the files that each import writes."""
    starters: dict[str, str]
    """Those that belong to the user once they are written."""
    hook_names: dict[str, str]
    """By the C++ that each function in `custom.py` stands for."""
    cpp_namespace: str


def skeleton(name: str) -> str:
    return resources.files("dialect_tablegen.skeleton").joinpath(name).read_text("utf-8")


def _declare_dialect(catalog: Catalog, fallbacks: dict[str, str]) -> str:
    dialect = catalog.dialect
    for flag, (kind, member) in _DIALECT_HOOKS.items():
        if dialect.number(flag):
            catalog.note(kind, catalog.class_name + member, flag)
    methods = []
    for base, name in fallbacks.items():
        is_type = base == "Type"
        parameters = "cls, parser: ext.AttributeParser" + ", type: ir.Type | None" * (not is_type)
        methods.append(
            [
                "@classmethod",
                f"def parse_{base.lower()}({parameters}) -> ir.{base}:",
                f"    from .parametric import {name}  # which imports this module",
                "",
                f"    return {name}({name}.parse_custom(parser, {'None' if is_type else 'type'}))",
            ]
        )
    arguments = ["support.Dialect", f"name={literal(catalog.namespace)}"]
    about = docstring(dialect.text("summary"), dialect.text("description"))
    return class_source(catalog.class_name, arguments, about, *methods)


def _user_module(catalog: Catalog, classes: Sequence[str], ops: Sequence[OpDeclaration]) -> str:
    names = Names([*classes, *BUILDER_MAKERS, "ir", "ext", "export"])
    builders = {names.claim(op.text("opName"), "op"): declared for op, declared in zip(catalog.ops, ops, strict=True)}
    blocks = [
        f"_Dialect = {catalog.class_name}\n{catalog.class_name}.register_casters()",
        "\n".join([f"{name} = {op.builder_source()}" for name, op in builders.items()]),
    ]
    about = f"The {catalog.namespace} dialect. Importing this registers its casters."
    package = f"dialect_{catalog.plugin_name}"
    blocks.append(f"export(__name__, {literal(package)})")
    return module_source(about, ["\n\n".join(filter(None, blocks))], {package: ["*"]})


def build_project(catalog: Catalog) -> Project:
    namespace, package = catalog.namespace, f"dialect_{catalog.plugin_name}"
    parametric, constraints = Parametric(catalog), Constraints(catalog)
    families = shared_parsers(catalog)
    ops = [OpDeclaration(catalog, constraints, op, families.get(op)) for op in catalog.ops]
    op_sources = [op.source() for op in ops]
    rules = declare_rules(catalog, constraints, {op: each.fields for op, each in zip(catalog.ops, ops, strict=True)})
    modules = {
        "dialect": ("The dialect.", [_declare_dialect(catalog, parametric.fallbacks)]),
        "enums": ("The enumerations.", [declare_enum(catalog, each) for each in catalog.enums]),
        "parametric": ("The types and the attributes.", parametric.definitions),
        "constraints": ("What the ops require of types and attributes.", constraints.definitions),
        "ops": ("The ops.", op_sources),
    }
    if rules:
        modules["rules"] = ("The declarative rewrite rules.", rules)
    files, local = {}, {".": ["pieces", "support"]}
    for module, (about, blocks) in modules.items():
        files[f"{package}/{module}.py"] = module_source(about, blocks, local)
        local[f".{module}"] = defined_in(blocks)
    del local["."], local[".constraints"]
    classes = sorted([name for names in local.values() for name in names])
    gathered = {module: ["*"] for module, names in local.items() if names}
    user_module = catalog.plugin_name + "_dialect" * (keyword.iskeyword(namespace) or namespace in ("ext", "builtin"))
    files |= {
        f"{package}/__init__.py": module_source(f"The {namespace} dialect.", [], gathered),
        f"{package}/support.py": NOTICE + skeleton("support.py"),
        f"{package}/pieces.py": NOTICE + skeleton("pieces.py"),
        f"{package}/py.typed": "",
        f"dialecta/dialects/{user_module}.py": _user_module(catalog, classes, ops),
        "dialecta/dialects/py.typed": "",
        "REPORT.md": report(catalog),
    }
    pyproject = _PYPROJECT.format(name=catalog.plugin_name, namespace=namespace, class_name=catalog.class_name)
    starters = {"pyproject.toml": pyproject, f"{package}/custom.py": skeleton("custom.py")}
    return Project(
        namespace,
        package,
        catalog.class_name,
        summary(catalog),
        files,
        starters,
        catalog.hook_names,
        catalog.dialect.text("cppNamespace"),
    )
