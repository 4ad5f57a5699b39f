"""The command line of `dialecta import-td`."""

from __future__ import annotations

import argparse
import importlib.util
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from dialect_tablegen.folder import read_manifest, write_project
from dialect_tablegen.records import ImportFailure, read_records
from dialect_tablegen.trial import working_project
from dialect_tablegen.upstream import DIALECTS, find_upstream, with_our_custom_code


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dialecta import-td", description="Turns a TableGen dialect into an installable plugin."
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="a .td file, or a .json from llvm-tblgen --dump-json"
    )
    source.add_argument(
        "--upstream", choices=DIALECTS, metavar="NAME", help="a dialect of the installed LLVM, such as tosa"
    )
    parser.add_argument(
        "-I", dest="includes", type=Path, action="append", default=[], metavar="DIR", help="a folder of included files"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="the folder of the plugin")
    parser.add_argument("--dialect", metavar="NAME", help="the one to import, if the file has several")
    parser.add_argument("--tblgen", metavar="PROGRAM", help="instead of the newest llvm-tblgen on PATH")
    return parser


def _warn_of_namesake(package: str) -> None:
    """An earlier import, which is known by its `custom.py`, is meant to be replaced."""
    spec = importlib.util.find_spec(package)
    if spec and spec.origin and not Path(spec.origin).with_name("custom.py").exists():
        problem = f"installing this would replace the package '{package}' that is installed now"
        print(f"dialecta import-td: warning: {problem}", file=sys.stderr)


def main(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        file, includes, dialect = options.file, options.includes, options.dialect or options.upstream
        if options.upstream:
            file, folder = find_upstream(options.upstream, includes, options.tblgen)
            includes = [*includes, folder]
        records = read_records(file, includes, options.tblgen)
        earlier = read_manifest(options.output)
        project = working_project(records, dialect, file.name, earlier.hook_names if earlier else {})
        project = with_our_custom_code(project, options.output)
        write_project(project, options.output, earlier)
    except ImportFailure as error:
        problem = str(error)
    except OSError as error:
        problem = f"'{error.filename}': {error.strerror}" if error.filename else str(error)
    except (RecursionError, SyntaxError, MemoryError):  # the last two are how Python's parser refuses deep nesting
        problem = "the records nest too deeply, or contain themselves"
    else:
        print(
            f"Imported '{project.namespace}': {project.summary}.\n"
            f"{options.output / 'REPORT.md'} lists what only C++ says. Install the plugin with:\n\n"
            f"    pip install {shlex.quote(os.path.join(os.curdir, options.output))}"
        )
        _warn_of_namesake(project.package)
        return 0
    print(f"dialecta import-td: error: {problem}", file=sys.stderr)
    return 1
