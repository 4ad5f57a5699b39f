"""What the scripts beside this one share. The first argument names the package: `dialecta` or `jaxlib.mlir`."""

import importlib
import os
import sys

PACKAGE = sys.argv[1]
ir = importlib.import_module(f"{PACKAGE}.ir")


def finish():
    """Skips the interpreter's clean-up, in which upstream's bindings can crash."""
    sys.stdout.flush()
    os._exit(0)


def load(module):
    if (PACKAGE, module) == ("jaxlib.mlir", "rewrite"):
        module = "_mlir_libs._mlir.rewrite"
    return importlib.import_module(f"{PACKAGE}.{module}")


def new_context():
    if PACKAGE == "dialecta":
        context = ir.Context()
    else:
        context = importlib.import_module("jax._src.interpreters.mlir").make_ir_context()
    context.allow_unregistered_dialects = True
    return context


def fails(action, with_message=False):
    try:
        action()
    except Exception as error:
        print("raises", type(error).__name__, str(error) if with_message else "")
    else:
        print("does not raise")
