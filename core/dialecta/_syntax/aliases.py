"""Finds the types, attributes and locations that are printed once, under a name, and numbers them."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.elements import ElementsAttr
from dialecta._ir.locations import Location, LocationAttr
from dialecta._ir.operation import Operation
from dialecta._ir.signature import PROPERTIES, signature_of
from dialecta._ir.types import Type
from dialecta._ir.uniqued import Uniqued
from dialecta._ir.values import BlockArgument
from dialecta._syntax.attribute_printer import AliasKey
from dialecta._syntax.names import sanitized
from dialecta._syntax.op_printer import OpPrinter
from dialecta._syntax.templates import template_key
from dialecta._syntax.write_builtin import LOCATION_ALIAS, alias_name


class _Found:
    __slots__ = ("children", "depth", "is_deferred", "name")

    def __init__(self, name: str | None, is_deferred: bool) -> None:
        self.name = name
        self.depth = int(name is not None)
        self.is_deferred = is_deferred  # only ops' locations need it, so it can be defined after them
        self.children: list[_Found] = []


class AliasFinder(OpPrinter):
    """Runs the ops' own printers and drops the text, since only what is printed may get an alias."""

    def __init__(self, printer: OpPrinter) -> None:
        """`printer` knows no aliases yet, so an op for which it can make a template has none."""
        super().__init__(printer.options._replace(print_value_users=False), {})
        self._use_names(printer._names)
        self._printer, self._keys = printer, printer._keys
        self._found: dict[AliasKey, _Found] = {}
        self._holder: _Found | None = None
        self._defers = False
        self._seen_signatures: set[object] = set()

    def text(self, item: Uniqued) -> str:
        self._visit(item._raw)
        return "_"

    def untyped_text(self, attribute: Attribute) -> str:
        self._visit(attribute._raw, with_type=False)
        return "_"

    stripped_text = text

    def location_text(self, location: Location, allow_alias: bool = True) -> str:
        self._defers = allow_alias
        self._visit(location)
        self._defers = False
        return "_"

    def _location_of(self, op: Operation) -> str:
        place = op._loc
        if type(place) is not str or self.options.pretty_debug_info:
            return self.location_text(op._location())
        if place not in self._found:
            self._found[place] = _Found(LOCATION_ALIAS, is_deferred=True)
        return "_"

    def _visit(self, item: Uniqued, with_type: bool = True) -> None:
        item = item.value if isinstance(item, LocationAttr) else item
        key = self._alias_key(item)
        found, holder = self._found.get(key), self._holder
        if found is None and key is not item:  # a place holds nothing
            found = self._found[key] = _Found(LOCATION_ALIAS, self._defers)
        elif found is None:
            self._holder = found = self._found[item] = _Found(alias_name(item), self._defers)
            if not isinstance(item, ElementsAttr):
                self._spell(item, with_type)
            elif with_type:
                self._visit(item._type)
            self._holder = holder
            for child in found.children:
                if child.depth and child.depth >= found.depth:
                    found.depth = child.depth + 1
        elif found.is_deferred and not self._defers:
            pending = [found]
            while pending:
                needed = pending.pop()
                needed.is_deferred = False
                pending += [child for child in needed.children if child.is_deferred]
        if holder is not None:
            holder.children.append(found)

    def _print_label(self, block: Block) -> None:
        for argument in block._arguments:
            self._visit(argument._type)
            if self.options.enable_debug_info:
                self._visit(argument.location)

    def _print_operations(self, op: Operation | None, stop: Operation | None) -> None:
        seen, shows_locations = self._seen_signatures, self.options.enable_debug_info
        while op is not stop and op is not None:
            if op._signature not in seen:
                self.print_operation(op)
            elif shows_locations:
                self._location_of(op)
            op = op._next

    def print_operation(self, op: Any) -> None:
        if self.options.enable_debug_info:
            self._location_of(op)
        if not op._regions and (self._is_generic(op) or op._spec.prints_from_signature):
            self._seen_signatures.add(signature_of(op))
        start = len(self._pieces)
        template = self._printer._template(op, at_once=True) or self._template(op, at_once=False)
        if template is None:
            self._print_form(op)
            self._printed_once.add(template_key(op))
        else:
            for gap in template.regions:
                self.print_region(op._regions[gap.number], **gap.flags)
        del self._pieces[start:]

    def print_custom_or_generic(self, op: Operation) -> None:
        """As upstream, this names the op's location although that is not printed."""
        self.print_operation(op)

    def print_argument(
        self, argument: BlockArgument, attributes: Mapping[str, Attribute] | None = None, *, with_type: bool = True
    ) -> None:
        """As upstream, this gives no alias to what only an argument's attributes hold."""
        super().print_argument(argument, with_type=with_type)

    def print_generic_form(self, op: Operation) -> None:
        for region in op._regions:
            self.print_region(region)
        for value in (*op._operands, *op._results):
            self._visit(value._type)
        for name, attribute in op._attrs.items():
            if name != PROPERTIES:
                self._visit(attribute)

    def aliases(self) -> tuple[dict[AliasKey, str], set[AliasKey]]:
        """The aliases in the order of their definitions, and those that are defined after the ops."""
        groups: dict[tuple[int, bool, str], list[AliasKey]] = {}
        for item, found in self._found.items():
            if found.name:
                groups.setdefault((found.depth, not isinstance(item, Type), _stem(found.name)), []).append(item)
        aliases: dict[AliasKey, str] = {}
        counts: dict[str, int] = {}
        taken: set[str] = set()
        for (_, is_attribute, stem), items in sorted(groups.items()):
            count, prefix = counts.get(stem, 0), stem + "_" * stem[-1].isdigit()
            for item in items:
                name = stem
                while name in taken:
                    count += 1
                    name = f"{prefix}{count}"
                taken.add(name)
                aliases[item] = ("#" if is_attribute else "!") + name
            counts[stem] = count
        return aliases, {item for item in aliases if self._found[item].is_deferred}


@functools.lru_cache(maxsize=256)
def _stem(name: str) -> str:
    return sanitized(name).replace(".", "2E")
