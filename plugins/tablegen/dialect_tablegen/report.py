"""REPORT.md: what only C++ says, and where to write it in Python."""

from __future__ import annotations

from collections import defaultdict

from dialect_tablegen.catalog import Catalog, Missing

_BY_DETAIL = (Missing.ASSUMED, Missing.VERIFIER, Missing.REWRITE, Missing.OTHER)


def _cell(text: str) -> str:
    """As code, so that Markdown and HTML in it stay text."""
    text = "".join([each if each.isprintable() else " " for each in text]).replace("|", "\\|")
    fence = "`"
    while fence in text:
        fence += "`"
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"


def summary(catalog: Catalog) -> str:
    types = sum(each.is_a("TypeDef") for each in catalog.definitions)
    return (
        f"{len(catalog.ops)} ops ({len(catalog.generic_ops)} with their syntax in C++), "
        f"{types} types, {len(catalog.definitions) - types} attributes and {len(catalog.enums)} enumerations"
    )


def _rows(catalog: Catalog, kind: Missing) -> list[str]:
    """One for each cause, with that which holds most classes back first."""
    classes = {catalog.class_name, *catalog.class_names.values()}
    details: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    users: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for gap, held_back in catalog.gaps.items():
        if gap.kind is kind:
            owner, dot, member = gap.place.partition(".")
            cause = (f"*{dot}{member}", gap.detail) if kind in _BY_DETAIL and owner in classes else (gap.place, "")
            details[cause][gap.detail] = None
            users[cause] |= held_back or dict.fromkeys({owner} & classes)
    rows = []
    for cause in sorted(users, key=lambda cause: -len(users[cause])):
        names = list(users[cause])
        place = cause[0].replace("*", names[0]) if len(names) == 1 else cause[0]
        cells = [_cell(place), "<br>".join(map(_cell, details[cause])), str(len(names)), ", ".join(map(_cell, names))]
        rows.append(f"| {' | '.join(cells)} |")
    return rows


def report(catalog: Catalog) -> str:
    lines = [
        f"# The import of `{catalog.namespace}`",
        "",
        f"It declares {summary(catalog)}.",
        "",
        f"What only C++ says is listed below, by the name to define in `dialect_{catalog.plugin_name}/custom.py`.",
        "The list follows from the TableGen files alone, so it does not shrink as you write.",
        "Each row is one cause, and the one that holds most back comes first. A `*` stands for each class in its row.",
    ]
    for kind in Missing:
        if rows := _rows(catalog, kind):
            heading, meanwhile = kind.value
            lines += [
                "",
                f"## {heading}",
                "",
                meanwhile,
                "",
                "| Define | For | Count | Of |",
                "| --- | --- | --- | --- |",
            ]
            lines += rows
    return "\n".join(lines) + "\n"
