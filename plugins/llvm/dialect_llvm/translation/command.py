"""`dialecta translate`"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from dialect_llvm.translation.module import translate_to_llvm_ir
from dialecta.ir import Context, MLIRError, Module


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dialecta translate", description="Writes a module in another language.")
    parser.add_argument(
        "--mlir-to-llvmir",
        "-mlir-to-llvmir",
        action="store_true",
        required=True,
        help="from the llvm dialect to LLVM IR",
    )
    parser.add_argument("file", metavar="FILE", nargs="?", default="-", help="instead of the standard input")
    parser.add_argument("-o", "--output", default="-", metavar="OUT", help="instead of the standard output")
    return parser


def main(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        with Context():
            module = Module.parse(sys.stdin.buffer.read()) if options.file == "-" else Module.parseFile(options.file)
            text = translate_to_llvm_ir(module)
        if options.output == "-":
            sys.stdout.write(text)
        else:
            Path(options.output).write_text(text, encoding="ascii")
    except (MLIRError, OSError) as error:
        print(f"dialecta translate: {'error: ' * isinstance(error, OSError)}{error}", file=sys.stderr)
        return 1
    return 0
