"""REPORT.md: what only C++ says, and where to write it in Python."""

from __future__ import annotations

from dialect_tablegen.catalog import Catalog, Missing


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
        f"{len(catalog.ops)} ops ({len(catalog.generic_ops)} in the generic form until their syntax is written), "
        f"{types} types, {len(catalog.definitions) - types} attributes and {len(catalog.enums)} enumerations"
    )


def report(catalog: Catalog) -> str:
    lines = [
        f"# The import of `{catalog.namespace}`",
        "",
        f"It declares {summary(catalog)}.",
        "",
        f"What only C++ says is listed below, by the name to define in `dialect_{catalog.plugin_name}/custom.py`.",
        "The list follows from the TableGen files alone, so it does not shrink as you write.",
    ]
    for kind in Missing:
        details: dict[str, list[str]] = {}
        for gap in catalog.gaps:
            if gap.kind is kind:
                details.setdefault(gap.place, []).append(gap.detail)
        if details:
            heading, meanwhile = kind.value
            lines += ["", f"## {heading}", "", meanwhile, "", "| Define | For |", "| --- | --- |"]
            lines += [f"| {_cell(place)} | {'<br>'.join(map(_cell, texts))} |" for place, texts in details.items()]
    return "\n".join(lines) + "\n"
