"""The names that values and blocks are printed with."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

from dialecta._ir.block import Block
from dialecta._ir.locations import NameLoc, find_location
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.signature import Signature, signature_of
from dialecta._ir.values import Value
from dialecta._support.strings import to_bytes
from dialecta._syntax.kept_names import NameKeeper
from dialecta._syntax.options import PrintOptions

UNKNOWN_VALUE = "<<UNKNOWN SSA VALUE>>"
_illegal = re.compile(r"[^A-Za-z0-9$._-]")


@functools.lru_cache(maxsize=1024)
def sanitized(name: str) -> str:
    name = _illegal.sub(lambda match: "_" if match[0] == " " else to_bytes(match[0]).hex().upper(), name)
    return "_" + name if name[0].isdigit() else name


class ValueTexts(dict[Value, str]):
    def __missing__(self, value: Value) -> str:
        return self.get(value._raw, UNKNOWN_VALUE)


class Names:
    """Sibling regions reuse numbers and names, except in the generic form.

    The regions of an op that `is_shown` refuses are skipped, where that changes no name.
    """

    def __init__(
        self, root: Operation, options: PrintOptions, is_shown: Callable[[Operation], bool] | None = None
    ) -> None:
        self.values: dict[Value, str] = ValueTexts()
        self.definitions: dict[Operation, str] = {}  # for ops with several results: what stands before the `=`
        self.blocks: dict[Block, str] = {}
        self.block_numbers: dict[Block, int] = {}
        self.operation_ids: dict[Operation, str] = {}  # for ops with no results, in comments about users
        self._options = options
        self._next_value = self._next_argument = self._next_conflict = 0
        self._taken: dict[str, None] = {}  # innermost last
        self._constant_names: dict[Signature, str | None] = root._attrs.context._caches.setdefault(Names, {})
        is_unique = options.print_generic_op_form or options.print_unique_ssa_ids
        kept = root._attrs.context._kept_names

        self._name_results(root)
        pending = [(region, (0, 0, 0, len(self._taken))) for region in root._regions]
        while pending:
            region, (value, argument, conflict, taken) = pending.pop()
            if not is_unique:
                self._next_value, self._next_argument, self._next_conflict = value, argument, conflict
            while len(self._taken) > taken:
                self._taken.popitem()
            holders = self._name_region(region)
            if holders and is_shown is not None and not is_unique and kept is None:
                holders = [op for op in holders if is_shown(op)]
            if holders:
                counters = self._next_value, self._next_argument, self._next_conflict, len(self._taken)
                pending += [(inner, counters) for op in holders for inner in op._regions]
        if kept is not None:
            is_generic, never_reuses = options.print_generic_op_form, options.print_unique_ssa_ids
            NameKeeper(self, kept, is_generic=is_generic, never_reuses=never_reuses).rename(root)

    def _unique(self, name: str) -> str:
        """`name` is sanitized."""
        unique = name
        while unique in self._taken:
            unique = f"{name}_{self._next_conflict}"
            self._next_conflict += 1
        self._taken[unique] = None
        return "%" + unique

    def _name(self, value: Value, suggested: str | None) -> str:
        named = find_location(value.location, NameLoc) if self._options.use_name_loc_as_prefix else None
        if named is not None:
            suggested = named.name_str or suggested
        if suggested:
            return self._unique(sanitized(suggested))
        self._next_value += 1
        return f"%{self._next_value - 1}"

    def _name_region(self, region: Region) -> list[Operation]:
        """Returns the ops in it that have regions."""
        values, holders = self.values, []
        owner: Any = region._owner
        is_generic = self._options.print_generic_op_form
        if not is_generic and owner._spec is not None and owner._spec.names_arguments:
            for argument, name in owner.argument_names(region).items():
                values[argument] = self._name(argument, name)
        is_plain = not self._options.use_name_loc_as_prefix
        for number, block in enumerate(region._listing()):
            self.blocks[block], self.block_numbers[block] = f"^bb{number}", number
            for argument in block._arguments:
                if argument not in values:
                    values[argument] = self._name(argument, None if number else f"arg{self._next_argument}")
                    self._next_argument += not number
            op = block._first
            while op is not None:
                results = op._results
                # Tuned: the common cases of `_name_results`, inline.
                is_simple = len(results) == 1 and is_plain
                if is_simple and (is_generic or not op._names_results):
                    values[results[0]] = f"%{self._next_value}"
                    self._next_value += 1
                else:
                    stem = self._constant_name(op) if is_simple and op._is_constant else None
                    if stem:
                        values[results[0]] = self._unique(stem)
                    else:
                        self._name_results(op)
                if op._regions:
                    holders.append(op)
                op = op._next
        return holders

    def _constant_name(self, op: Any) -> str | None:
        signature = op._signature or signature_of(op)
        if signature not in self._constant_names:
            name = next(iter(op.result_names()), None)
            self._constant_names[signature] = sanitized(name) if name else None
        return self._constant_names[signature]

    def _name_results(self, op: Any) -> None:
        """A result with a name of its own starts a group, which takes in the unnamed ones after it."""
        results = op._results
        if not results:
            if self._options.print_value_users:
                self.operation_ids[op] = f"%{self._next_value}"
                self._next_value += 1
            return
        names: Sequence[str | None] = ()
        if op._names_results and not self._options.print_generic_op_form:
            names = op.result_names()[: len(results)]
        if len(results) == 1:
            self.values[results[0]] = self._name(results[0], names[0] if names else None)
            return
        starts = {index: self._name(results[index], name) for index, name in enumerate(names) if name is not None}
        if 0 not in starts:
            starts = {0: self._name(results[0], None), **starts}
        groups = []
        for (start, name), stop in zip(starts.items(), [*list(starts)[1:], len(results)], strict=True):
            groups.append(name if stop - start == 1 else f"{name}:{stop - start}")
            for index in range(start, stop):
                self.values[results[index]] = name if stop - start == 1 else f"{name}#{index - start}"
        self.definitions[op] = ", ".join(groups)
