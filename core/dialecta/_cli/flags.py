"""Reads a command line as LLVM's tools do: one dash or two, `=value`, and pass flags in order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from dialecta._support.strings import suggestion


class UsageError(Exception):
    pass


class Flag(NamedTuple):
    name: str
    help: str
    default: Any = False
    value: str | None = None  # what help calls the value; None for a switch
    convert: Callable[[str], Any] = str
    bare: Any = None  # the value when none is given, if it may be left out

    @property
    def usage(self) -> str:
        value = "" if self.value is None else f"=<{self.value}>" if self.bare is None else f"[=<{self.value}>]"
        return f"-{self.name} <{self.value}>" if len(self.name) == 1 else f"--{self.name}{value}"


def boolean(text: str) -> bool:
    if text.lower() not in ("true", "false", "1", "0", ""):
        raise ValueError("try true or false")
    return text.lower() not in ("false", "0")


def one_of(*choices: str) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text not in choices:
            raise ValueError(f"try {' or '.join(choices)}")
        return text

    return convert


def natural(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ValueError("try a whole number")
    return int(text)


class Arguments(dict[str, Any]):
    """The value of each flag by name. A flag whose default is a list collects its values."""

    def __init__(
        self,
        arguments: Sequence[str],
        flags: Sequence[Flag],
        pass_names: Collection[str],
        explain_missing: Callable[[str], str | None],
    ) -> None:
        known = {flag.name: flag for flag in flags}
        super().__init__({flag.name: flag.default for flag in flags})
        self.inputs: list[str] = []
        self.passes: list[tuple[str, str]] = []
        pending = list(reversed(arguments))
        while pending:
            argument = pending.pop()
            name, has_value, value = argument.removeprefix("-").removeprefix("-").partition("=")
            if argument == "--":
                self.inputs += reversed(pending)
                break
            if argument == "-" or not argument.startswith("-"):
                self.inputs.append(argument)
            elif name in known or name == "h":
                self._set(known.get(name, known["help"]), value if has_value else None, pending)
            elif name in pass_names:
                self.passes.append((name, value))
            elif reason := explain_missing(name):
                raise UsageError(f"Unknown command line argument '{argument}': {reason}.")
            else:
                close = suggestion(name, [*known, *pass_names])
                hint = f" Did you mean '--{close}'?" if close else " Try '--help'."
                raise UsageError(f"Unknown command line argument '{argument}'.{hint}")

    def _set(self, flag: Flag, text: str | None, pending: list[str]) -> None:
        if text is None and flag.value is not None and flag.bare is None:
            if not pending:
                raise UsageError(f"for the --{flag.name} option: requires a value!")
            text = pending.pop()
        try:
            value = boolean(text or "") if flag.value is None else flag.bare if text is None else flag.convert(text)
        except ValueError as error:
            raise UsageError(f"for the --{flag.name} option: '{text}' is not a valid value; {error}") from None
        self[flag.name] = [*self[flag.name], *str(value).split(",")] if isinstance(flag.default, list) else value
