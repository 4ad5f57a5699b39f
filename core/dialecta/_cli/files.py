"""The input and the output of a command."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from dialecta._cli.flags import UsageError
from dialecta._support.source import Source
from dialecta._support.strings import decode_source, to_bytes

_BYTECODE_MAGIC = b"ML\xefR"


def read_source(path: str) -> Source:
    name = "<stdin>" if path == "-" else path
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read()
    except OSError as error:
        raise UsageError(f"cannot open input file '{path}': {error.strerror}") from None
    if data.startswith(_BYTECODE_MAGIC):
        raise UsageError(
            f"'{name}' is MLIR bytecode, and Dialecta reads only text. "
            "Convert it with `mlir-opt --mlir-print-debuginfo FILE -o FILE.mlir`"
        )
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UsageError(f"'{name}' is in UTF-16; save it as UTF-8")
    return Source(name, decode_source(data))


def write_output(path: str, texts: Iterable[str]) -> None:
    """A regular file is replaced in one step, so that a failure leaves it as it was."""
    chunks = map(to_bytes, texts)
    try:
        if path == "-":
            print(end="", flush=True)
            with open(1, "wb", closefd=False) as stream:  # an unbuffered one may write only a part
                stream.writelines(chunks)
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.writelines(chunks)
        else:
            _replace(Path(path).resolve(), chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write output file '{path}': {error.strerror}") from None


def _replace(target: Path, chunks: Iterable[bytes]) -> None:
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                open(target, "ab").close()  # a file that may not be written may not be replaced either
                shutil.copymode(target, draft)
            file.writelines(chunks)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
