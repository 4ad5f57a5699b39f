"""Compiles a program of polynomials to native code, and calls one of its functions."""

import argparse
from pathlib import Path

from dialecta.execution_engine import compile_module
from dialecta.ir import MLIRError, Module
from dialecta.passmanager import PassManager
from polynomials import Context


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("function")
    parser.add_argument("arguments", type=float, nargs="*")
    options = parser.parse_args()
    try:
        with Context():
            module = Module.parse(options.file.read_text(encoding="utf-8-sig"))
            PassManager.parse("builtin.module(lower-poly,canonicalize)").run(module.operation)
        # As text, because this compiler's own context knows nothing of LLVM.
        print(getattr(compile_module(str(module)), options.function)(*options.arguments))
    except (OSError, UnicodeError, MLIRError, AttributeError, TypeError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
