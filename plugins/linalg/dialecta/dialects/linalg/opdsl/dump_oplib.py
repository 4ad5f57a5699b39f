"""Prints the ops that modules or files define in OpDSL, as YAML. They may import `mlir` or `dialecta`."""

import argparse
import importlib
import os
import runpy

from dialect_linalg.opdsl.emission import DefinedOpCallable
from dialect_linalg.opdsl.yaml_text import yaml_of
from dialecta import compat

__all__ = ["main"]


def main() -> None:
    """Reads the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", help="modules to import")
    parser.add_argument("--file", nargs="*", default=[], help="Python files to run")
    parser.add_argument("--format", choices=["yaml"], default="yaml")
    given = parser.parse_args()
    compat.install()  # definitions that were made with other bindings would be passed over in silence
    for path in given.file:
        if not os.path.isfile(path):
            parser.error(f"cannot open '{path}'")
    try:
        namespaces = [vars(importlib.import_module(name, __package__)) for name in given.modules]
    except ModuleNotFoundError as error:
        parser.error(str(error))
    for namespace in [*namespaces, *map(runpy.run_path, given.file)]:
        for value in namespace.values():
            if isinstance(value, DefinedOpCallable):
                print(yaml_of(value.op_def))


if __name__ == "__main__":
    main()
