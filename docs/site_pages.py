"""MkDocs hooks that add the pages from outside docs/: the readmes, the API and each dialect's reference."""

import inspect
import os
import re
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from dialecta._cli.reference import reference_of
from dialecta.ir import Context

ROOT = Path(__file__).resolve().parents[1]
MODULES = [
    import_module(f"dialecta.{name}")
    for name in "ir dialects.ext rewrite passmanager dataflow execution_engine bytecode plugins testing".split()
]
# Each file of the repository that is shown, with its place in the site.
PLACES = {
    ROOT / "README.md": "index.md",
    ROOT / "CHANGELOG.md": "changelog.md",
    **{path: f"plugins/{path.parent.name}-plugin.md" for path in sorted(ROOT.glob("plugins/*/README.md"))},
    **{path: path.name for path in ROOT.glob("docs/*.*")},
}
SOURCES = {place: path for path, place in PLACES.items()}


def public_names(module: ModuleType) -> dict[str, object]:
    return {name: item for name, item in sorted(vars(module).items()) if not name.startswith("_")}


DOCUMENTED = {item for module in MODULES for item in public_names(module).values() if isinstance(item, type)}


def members_of_private_bases(kind: type) -> list[str]:
    """What a class inherits from bases that have no entry of their own, as a parser does from its scanner."""
    shown = {ancestor for base in kind.__mro__[1:] if base in DOCUMENTED for ancestor in base.__mro__}
    bases = [base for base in kind.__mro__[1:] if base not in shown and base.__module__.startswith("dialecta.")]
    return [name for base in bases for name in vars(base) if not name.startswith("_")]


def api_page(module: ModuleType) -> str:
    sections: dict[str, list[str]] = {"Classes": [], "Functions": [], "Constants and aliases": []}
    for name, item in public_names(module).items():
        entry = f"::: {module.__name__}.{name}"
        if inspect.isclass(item) and item.__name__ != name:
            sections["Constants and aliases"].append(f"### `{name}`\n\nAnother name for `{item.__name__}`.")
        elif inspect.isclass(item):
            options = f"options: {{inherited_members: {members_of_private_bases(item)}}}"
            sections["Classes"].append(f"{entry}\n    {options}")
        else:
            sections["Functions" if inspect.isroutine(item) else "Constants and aliases"].append(entry)
    blocks = [block for title, entries in sections.items() if entries for block in (f"## {title}", *entries)]
    return "\n\n".join([f"# {module.__name__}", module.__doc__ or "", *blocks])


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Adds the pages, and their sections of the navigation."""
    pages = {place: path.read_text("utf-8") for path, place in PLACES.items() if path.parent != ROOT / "docs"}
    pages |= {f"dialects/{name}-dialect.md": reference_of(name) for name in Context().available_dialects}
    pages |= {f"api/{module.__name__}.md": api_page(module) for module in MODULES}
    for title in ("Plugins", "Dialects", "API"):
        places = [place for place in pages if place.startswith(f"{title.lower()}/")]
        config.nav.append({title: [{Path(place).stem.partition("-")[0]: place} for place in places]})
    for place, text in pages.items():
        files.append(File.generated(config, place, content=text))
    return files


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    """Turns links between files of the repository into links between pages. Of any other, the text is kept."""
    source = SOURCES.get(page.file.src_uri)
    if source is None:
        return markdown

    def relink(link: re.Match[str]) -> str:
        if link["path"] is None:  # code
            return link[0]
        place = PLACES.get((source.parent / link["path"]).resolve())
        if place is None:
            return link["text"]
        return f"[{link['text']}]({os.path.relpath(place, Path(page.file.src_uri).parent)}{link['anchor']})"

    link = r"\[(?P<text>[^\[\]]*)\]\((?P<path>[^:#)]+)(?P<anchor>(?:#[^)]*)?)\)"
    return re.sub(f"(?s)```.*?```|`[^`]*`|{link}", relink, markdown)
