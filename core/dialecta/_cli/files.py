"""The input and the output of a command."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from dialecta._cli.flags import UsageError
from dialecta._support.signals import postponing_signals, unwinding_on_signals
from dialecta._support.source import Source, file_source
from dialecta._support.strings import to_bytes

_DESCRIPTORS = ("/dev/fd/", "/dev/stderr", "/proc/")


def read_source(path: str) -> Source:
    name = "<stdin>" if path == "-" else path
    try:
        source = file_source(name, 0 if path == "-" else path)
    except OSError as error:
        raise UsageError(f"cannot open input file '{path}': {error.strerror}") from None
    if to_bytes(source.text[:2]).startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UsageError(f"'{name}' is in UTF-16; save it as UTF-8")
    return source


def write_output(path: str, texts: Iterable[str | bytes]) -> None:
    """A failure leaves a regular file as it was."""
    chunks = (to_bytes(text) if isinstance(text, str) else text for text in texts)
    try:
        if path in ("-", "/dev/stdout"):
            print(end="", flush=True)
            with open(1, "wb", closefd=False) as stream:  # an unbuffered one may write only a part
                stream.writelines(chunks)
        elif os.path.isfile(path):
            open(path, "ab").close()  # a file that may not be written may not be replaced either
            if not _replace(path, chunks):
                _overwrite(path, b"".join(chunks))
        elif os.path.exists(path) or path.endswith(os.sep) or not _replace(path, chunks):
            with open(path, "wb") as device:
                device.writelines(chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write output file '{path}': {error.strerror}") from None


@unwinding_on_signals()
def _replace(path: str, chunks: Iterable[bytes]) -> bool:
    """In one step. False, with no chunk taken, where a new file would not be the same to others who know the old."""
    target, old = Path(os.path.realpath(path)), os.stat(path) if os.path.exists(path) else None
    if path.startswith(_DESCRIPTORS) or target.is_symlink() or (old is not None and old.st_nlink != 1):
        return False
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    if not os.access(draft.parent, os.W_OK):
        return False
    try:
        with open(draft, "xb") as file:
            if old is not None:
                if (new := draft.stat()).st_uid != old.st_uid or new.st_gid != old.st_gid:
                    return False
                shutil.copymode(target, draft)
            file.writelines(chunks)
        draft.replace(target)
        return True
    finally:
        draft.unlink(missing_ok=True)


@postponing_signals()
def _overwrite(path: str, data: bytes) -> None:
    """The part that makes the file longer goes first, so that a full disk is found before any old byte is lost."""
    size = os.path.getsize(path)
    try:
        with open(path, "ab") as file:
            file.write(data[size:])
    except BaseException:
        os.truncate(path, size)
        raise
    with open(path, "r+b") as file:
        file.write(data[:size])
        file.truncate(len(data))
