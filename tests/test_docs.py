"""Runs the manual's examples."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("plugins/*/README.md")])


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


EXAMPLES = {
    f"{page.relative_to(ROOT)}:{number}": code
    for page in PAGES
    if page.name != "tutorial.md"  # test_packaging.py follows it from start to end
    for number, code in enumerate(blocks(page, "python"), 1)
}


@pytest.mark.parametrize("code", EXAMPLES.values(), ids=EXAMPLES)
def test_python_example(command, tmp_path, code):
    (tmp_path / "example.py").write_text(code)
    done = command("python", "example.py")
    assert done.returncode == 0, done.stderr


def test_the_readme_s_console_session(command):
    (session,) = blocks(ROOT / "README.md", "console")
    line, expected = session.removeprefix("$ ").split("\n", 1)
    words = [ROOT / word if word.startswith("examples/") else word for word in shlex.split(line)]
    assert command(*words).stdout.strip() == expected.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    prose = re.sub("(?s)```.*?```|`[^`]*`", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
