"""MkDocs hooks that add the pages from outside docs/: the readmes, the API and each dialect's reference."""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from dialecta._cli.reference import reference_of
from dialecta.ir import Context

ROOT = Path(__file__).resolve().parents[1]
MODULES = ("ir", "dialects.ext", "rewrite", "passmanager", "dataflow", "bytecode", "plugins", "testing")
# Each file of the repository that is shown, with its place in the site.
PLACES = {
    ROOT / "README.md": "index.md",
    ROOT / "CHANGELOG.md": "changelog.md",
    **{path: f"plugins/{path.parent.name}.md" for path in ROOT.glob("plugins/*/README.md")},
    **{path: path.name for path in ROOT.glob("docs/*.*")},
}
SOURCES = {place: path for path, place in PLACES.items()}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Adds the pages."""
    pages = {place: path.read_text("utf-8") for path, place in PLACES.items() if path.parent != ROOT / "docs"}
    pages |= {f"API/{name}.md": f"# dialecta.{name}\n\n::: dialecta.{name}" for name in MODULES}
    pages |= {f"dialects/{name}.md": reference_of(name) for name in Context().available_dialects}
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
