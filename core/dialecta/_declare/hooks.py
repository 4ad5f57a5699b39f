"""What hooks promise, and the mistakes that would make one do nothing: a wrong name, or a returned verdict."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CodeType
from typing import Any, TypeVar

from dialecta._support.diagnostics import DeclarationError

_Hook = TypeVar("_Hook", bound=Callable[..., Any])


def once_per_outline(hook: _Hook) -> _Hook:
    """Promises that a verifier reads only the op's outline, so that it is skipped for ops like one that has passed.

    That is the op's signature, its parent's class, and whether it ends its block. For an op with regions it adds the
    argument types and the last op's signature in each; for a branch, its successors' argument types; and for any
    other op, its parent's signature.
    """
    hook._reads_only_outline = True  # type: ignore[attr-defined]
    return hook


def reads_only_outline(hook: object, owner: type) -> bool:
    """An interface's hook may name, in `_relies_on`, the method of the op that must have made the promise."""
    method = getattr(hook, "_relies_on", None)
    return hasattr(hook if method is None else getattr(owner, method), "_reads_only_outline")


@functools.lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """One spelling for `verify_regions`, `verifyRegion` and `verify_regions_`."""
    return name.lower().replace("_", "").replace("ise", "ize").removesuffix("s")


def _is_slip_for(name: str, hook: str) -> bool:
    """Whether one letter is missing, added or wrong, or two are swapped. Short names must be the same."""
    if min(len(name), len(hook)) < 8 or abs(len(name) - len(hook)) > 1:
        return name == hook
    if name[:3] != hook[:3] and name[-3:] != hook[-3:]:  # one slip cannot spoil both ends
        return False
    shortened = [{word, *[word[:at] + word[at + 1 :] for at in range(len(word))]} for word in (name, hook)]
    return not shortened[0].isdisjoint(shortened[1])


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_used(cls: type, name: str) -> bool:
    """Whether a method of the class or of a base mentions the name, so that it is a helper and no hook."""
    members = [member for base in cls.__mro__ for key, member in vars(base).items() if key != name]
    functions = [getattr(member, "fget", None) or getattr(member, "__func__", member) for member in members]
    own = [item for item in functions if inspect.isfunction(item) and not item.__module__.startswith("dialecta._")]
    return any(name in _names_in(function.__code__) for function in own)


@functools.lru_cache(maxsize=1024)
def _meant_by(name: str, hooks: tuple[str, ...], misnomers: tuple[tuple[str, str], ...]) -> Sequence[str]:
    """Cached, because each command asks this for every member of every op that it imports."""
    plain = _plain(name)
    meant = [f"it is called `{hook}`" for hook in hooks if _is_slip_for(plain, _plain(hook))]
    for right in _corrections(misnomers).get(plain, ()):
        meant.append(f"it is called `{right}`" if right.isidentifier() else f"write {right}")
    return meant


@functools.cache
def _corrections(misnomers: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for right, wrong in misnomers:
        for name in wrong.split():
            found.setdefault(_plain(name), []).append(right)
    return found


def refuse_misnamed_hooks(
    cls: type, hooks: Sequence[str], misnomers: Mapping[str, str], keywords: Mapping[str, str] = {}
) -> None:
    """Raises `DeclarationError` for a member that is plainly meant as one of `hooks`, and would never be used.

    `misnomers` lists, for each right name, those that authors try in its place. `keywords` does so for class keywords.
    """
    for name, member in vars(cls).items():
        if name[0] == "_" or name in hooks or isinstance(member, property):
            continue
        meant = [*_meant_by(name, (*hooks,), (*misnomers.items(),))]
        as_keyword = [right for right, wrong in keywords.items() if name in wrong.split()]
        if not meant and not as_keyword:
            continue
        is_method = inspect.isroutine(member)
        meant += [f"give it as the class keyword `{right}=`" for right in as_keyword if not is_method]
        is_field = not is_method and name in inspect.get_annotations(cls)
        if meant and not is_field and (name == "verify" or not _is_used(cls, name)):
            raise DeclarationError(cls, f"its `{name}` would be ignored; {meant[0]}")


def refuse_hooks_in_view(cls: type, hooks: Sequence[str]) -> None:
    """A view changes only what users are handed, so its hooks would never run."""
    for name in hooks:
        if inspect.isroutine(vars(cls).get(name)):
            problem = f"it is a view of another op, so its `{name}` would be ignored; give it a `name=` of its own"
            raise DeclarationError(cls, problem)


def is_refusal(verdict: object) -> bool:
    """Whether a verifier has returned its objection, where it would usually raise it."""
    return verdict is False or isinstance(verdict, str | Exception)


def raise_refusal(op: Any, verdict: object) -> None:
    if is_refusal(verdict):
        raise verdict if isinstance(verdict, Exception) else op.error(verdict or "failed to verify")
