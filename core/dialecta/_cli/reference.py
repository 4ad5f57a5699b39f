"""`dialecta doc`: the reference of a dialect, from its declarations."""

from __future__ import annotations

import html
import inspect
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from dialecta._cli.flags import UsageError
from dialecta._declare.builders import parameters
from dialecta._declare.fields import Arity, Field, Role
from dialecta._declare.interfaces.base import OpInterface
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._support.strings import did_you_mean

_ARITIES = {Arity.ONE: "", Arity.OPTIONAL: "optional ", Arity.MANY: "variadic ", Arity.GROUPS: "groups of "}
_FENCED = re.compile(r"(?ms)^ *(?P<fence>```+) *(?P<language>\w*) *\n(?P<code>.*?)^ *(?P=fence)`* *$")
_SPAN = re.compile(r"(?s)(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_MARKUP = re.compile(r"(?m)[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|#|^-(?=[- ]*$)")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])


def _code(text: str) -> str:
    fence, text = _fence(text, 1), " ".join(text.split())
    return f"{fence}{text}{fence}" if len(fence) == 1 else f"{fence} {text} {fence}"


def _code_block(text: str, language: str = "") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{textwrap.dedent(text).rstrip()}\n{fence}"


def _text(text: str) -> str:
    """Markdown that shows `text` as it is. Only what stands between backticks is set apart, as code."""

    def escaped(plain: str) -> str:
        marked = _MARKUP.sub(r"\\\g<0>", html.escape(plain, quote=False))
        return re.sub("(?m)~|^=", lambda sign: f"&#{ord(sign[0])};", marked)  # not every reader takes a backslash here

    parts = _SPAN.split("\n".join([line.strip() for line in text.splitlines()]))
    return "".join([_code(part) if index % 3 else escaped(part) for index, part in enumerate(parts) if index % 3 != 1])


def _paragraphs(text: str) -> Iterator[str]:
    for paragraph in filter(str.strip, re.split(r"\n\s*\n", text.strip("\n"))):
        yield _code_block(paragraph) if paragraph.startswith("    ") else _text(paragraph)


def _description(definition: type) -> Iterator[str]:
    text, start = inspect.cleandoc(definition.__doc__ or ""), 0
    for fenced in _FENCED.finditer(text):
        yield from _paragraphs(text[start : fenced.start()])
        yield _code_block(fenced["code"], fenced["language"])
        start = fenced.end()
    yield from _paragraphs(text[start:])


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[cell.replace("\n", " ").replace("|", r"\|") for cell in row] for row in rows]
    return (
        ["\n".join([f"| {' | '.join(line)} |" for line in (heading, ["---"] * len(heading), *cells)])] if rows else []
    )


def _field_row(field: Field) -> tuple[str, str, str]:
    if field.role in (Role.REGION, Role.SUCCESSOR):
        allowed = ""
    else:
        allowed = "one of " + ", ".join(map(str, field.kind)) if field.is_enum else field.constraint.summary
    default = field.options.default
    note = f"; by default {default}" if field.has_default and not callable(default) else ""
    return _code(field.name), _ARITIES[field.arity] + field.role.value, _text(allowed + note)


def _operation(op: Any) -> Iterator[str]:
    spec = op._spec
    yield f"### {_code(spec.name)}"
    yield from _description(op)
    if op._format is not None:
        yield f"Syntax: {_code(' '.join([spec.name, *op._format.split()]))}"
    yield from _table(("Field", "Kind", "Constraint"), [_field_row(field) for field in spec.fields])
    interfaces = [
        base.__name__ for base in op.__mro__ if OpInterface in base.__mro__[1:] and not hasattr(base, "_traits")
    ]
    for label, names in (("Traits", [type(trait).__name__ for trait in op._traits]), ("Interfaces", interfaces)):
        if names:
            yield f"{label}: {_text(', '.join(sorted(set(names))))}"
    if op.__init__.__module__ is None or op.__init__.__module__.startswith("dialecta._"):
        arguments = parameters(spec)
    else:
        own = list(inspect.signature(op.__init__).parameters.values())[1:]
        arguments = [str(parameter.replace(annotation=parameter.empty)) for parameter in own]
    yield f"Builder: {_code(op.__name__ + '(' + ', '.join(arguments) + ')')}"


def _parametric(sigil: str, namespace: str, kind: Any) -> Iterator[str]:
    yield f"### {_code(f'{sigil}{namespace}.{kind.mnemonic}')}"
    yield from _description(kind)
    if kind._format:
        yield f"Syntax: {_code(' '.join([kind.mnemonic, *kind._format.split()]))}"
    rows = [
        (_code(item.name), "list of " * item.is_sequence + _text(getattr(item.kind, "__name__", str(item.kind))))
        for item in kind._parameters
    ]
    yield from _table(("Parameter", "Kind"), rows)
    yield f"Class: {_code(kind.__name__)}"


def operation_reference(kind: type[Operation]) -> str:
    """The Markdown that `dialecta doc` gives for a class of ops."""
    return "\n\n".join(_operation(kind))


def reference_of(namespace: str) -> str:
    context = Context()
    dialect = context._dialect(namespace)
    if dialect is None:
        hint = did_you_mean(namespace, context.available_dialects) or "; see `dialecta list`"
        raise UsageError(f"no installed plugin provides the dialect '{namespace}'{hint}")
    blocks = [f"# The {_code(namespace)} dialect", *_description(dialect)]
    for title, sigil, table in (("Types", "!", dialect._types), ("Attributes", "#", dialect._attributes)):
        blocks += [f"## {title}"] * bool(table)
        blocks += [block for name in sorted(table) for block in _parametric(sigil, namespace, table[name])]
    names = context.operation_names(namespace)
    blocks += ["## Operations"] * bool(names)
    blocks += [block for name in names for block in _operation(context.operation_class(name))]
    return "\n\n".join(blocks) + "\n"
