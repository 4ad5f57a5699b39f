"""`dialecta`: the commands for plugins. A plugin adds its own through the `dialecta.commands` entry points."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import importlib_metadata

from dialecta._cli import inventory
from dialecta._cli.exiting import exit_with
from dialecta._cli.files import write_output
from dialecta._cli.flags import UsageError
from dialecta._cli.reference import reference_of
from dialecta._cli.scaffold import write_project
from dialecta._cli.source_diagnostics import write_error
from dialecta._plugins.installed import COMMANDS, installed_registry
from dialecta._support.diagnostics import DeclarationError, PluginError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dialecta", description="Lists, checks, documents and starts dialect plugins."
    )
    parser.add_argument("--version", action="version", version=f"dialecta {importlib_metadata.version('dialecta')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, help in (
        ("list", "show the installed dialects and passes, without importing any"),
        ("doctor", "load every plugin, and say what is wrong and what to do"),
    ):
        commands.add_parser(name, help=help, description=help).add_argument(
            "--json", action="store_true", help="print JSON"
        )
    new = commands.add_parser("new", help="write the folder dialect-NAME, a package with a new dialect")
    new.add_argument("name", metavar="NAME")
    doc = commands.add_parser("doc", help="write the reference of a dialect, in Markdown")
    doc.add_argument("name", metavar="NAME")
    doc.add_argument("-o", "--output", default="-", metavar="FILE", help="instead of the standard output")
    for name in sorted(installed_registry().entries[COMMANDS].keys() - commands.choices.keys()):
        commands.add_parser(name, help=f"from a plugin; see `dialecta {name} --help`".replace("%", "%%"))
    return parser


def _dispatch(arguments: Sequence[str]) -> int:
    registry = installed_registry()
    if arguments and arguments[0] not in ("list", "doctor", "new", "doc"):
        if command := registry.find_object(COMMANDS, arguments[0]):
            return int(command(arguments[1:]))
    options = _parser().parse_args(arguments)
    if options.command == "list":
        write_output("-", [inventory.listing(options.json)])
    elif options.command == "doctor":
        text, is_healthy = inventory.diagnosis(options.json)
        write_output("-", [text])
        return 0 if is_healthy else 1
    elif options.command == "doc":
        write_output(options.output, [reference_of(options.name)])
    else:
        folder = write_project(options.name, Path())
        write_output("-", [f"Wrote {folder}. Install it with:\n\n    pip install ./{folder}\n"])
    return 0


def run(arguments: Sequence[str]) -> int:
    try:
        return _dispatch(arguments)
    except (UsageError, PluginError, DeclarationError) as error:
        write_error(f"dialecta: error: {error}\n")
        return 1


def main() -> NoReturn:
    exit_with(lambda: run(sys.argv[1:]))
