"""Decides what a star import of a dialect gives."""

import enum
import sys
from collections.abc import Iterable
from types import FunctionType, MethodType, ModuleType

from dialecta._ir.operation import Operation

_DECLARED_NAMES = ("OPERATION_NAME", "type_name", "attr_name", "DIALECT_NAMESPACE")


def _is_within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _is_declaration(value: object, source: str) -> bool:
    if not isinstance(value, type) or not _is_within(value.__module__, source):
        return False
    return isinstance(value, enum.EnumType) or not vars(value).keys().isdisjoint(_DECLARED_NAMES)


def _is_defined_in(module: str, name: str, value: object) -> bool:
    """A class or function counts as imported if the module that made it has it under the same name."""
    if not isinstance(value, type | FunctionType | MethodType):
        return False
    home = sys.modules.get(value.__module__)
    return value.__module__ == module or home is None or vars(home).get(name) is not value


def export(module: str, source: str, helpers: Iterable[str] = (), *, also: Iterable[ModuleType] = ()) -> None:
    """Sets `__all__` in a module that has run `from source import *`: end it with `export(__name__, "dialect_toy")`.

    A star import of the module then gives the dialects, ops, types, attributes and enums that `source` declares, the
    classes, functions and builders that the module itself defines, and the names in `helpers`. It passes on the names
    of the modules in `also` too, as many of upstream's modules do those of `ir`.
    """
    names, starred = vars(sys.modules[module]), vars(sys.modules[source])
    exported = set(helpers)
    if missing := exported - names.keys():
        raise NameError(f"{module} cannot export {', '.join(sorted(missing))}, which it lacks")
    for name, value in list(names.items()):
        if name.startswith("_"):
            continue
        if starred.get(name) is not value:
            if _is_defined_in(module, name, value):
                exported.add(name)
        elif _is_declaration(value, source):
            exported.add(name)
        elif isinstance(value, ModuleType) and _is_within(value.__name__, source) and name not in exported:
            del names[name]  # a file of the definition would hide a sub-module of the same name
    ops = {name for name, value in names.items() if isinstance(value, type) and issubclass(value, Operation)}
    for kind in [names[name] for name in ops & exported if names[name]._dialect][:1]:
        names.setdefault("_Dialect", kind._dialect)
    for other in also:
        public = getattr(other, "__all__", None) or [name for name in vars(other) if not name.startswith("_")]
        names.update({name: getattr(other, name) for name in public if name not in exported})
        exported.update(public)
    names["__all__"] = sorted(exported)
    # Programs that go through a module's classes must not meet those of other dialects, which the definition imports.
    foreign = ops - exported
    names["__dir__"] = lambda: names.keys() - foreign
