"""`dialecta new`: a package with a new dialect."""

from __future__ import annotations

import keyword
import re
import shutil
from pathlib import Path

from dialecta._cli.flags import UsageError
from dialecta._plugins.installed import installed_registry

_TEMPLATE = Path(__file__).with_name("template")


def write_project(name: str, parent: Path) -> Path:
    if not re.fullmatch("[a-z](?:[a-z0-9_]{0,60}[a-z0-9])?", name) or keyword.iskeyword(name) or name == "ext":
        raise UsageError(f"{name!r} cannot name a dialect: use lower-case letters, digits and underscores, as in 'toy'")
    if name in installed_registry().dialect_names():
        raise UsageError(f"a dialect named '{name}' is installed already; choose another name")
    folder = parent / f"dialect-{name}"
    values = {"NAME": name, "CLASS": name.title().replace("_", "") + "Dialect", "FLAG": name.replace("_", "-")}

    def filled(text: str) -> str:
        return re.sub("@(NAME|CLASS|FLAG)@", lambda match: values[match[1]], text)

    try:
        folder.mkdir()
    except OSError as error:
        raise UsageError(f"cannot create '{folder}': {error.strerror}") from None
    try:
        for template in sorted(_TEMPLATE.rglob("*.in")):
            file = folder / filled(template.relative_to(_TEMPLATE).as_posix()).removesuffix(".in")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(filled(template.read_text("utf-8")), "utf-8")
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise UsageError(f"cannot write '{folder}': {error.strerror}") from None
    return folder
