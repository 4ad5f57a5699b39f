"""The types of the values that a statement defines.

An op's syntax spells out all its types, so the parser can read one op alone. That is quick in a file of any size, and
works whatever is wrong with the rest of the file.
"""

import contextlib
import re
from functools import cached_property
from typing import NamedTuple

from dialect_lsp.structure import Form, Scope, Statement, Structure
from dialect_lsp.text import SUFFIX_ID, ParsedText, without_locations
from dialecta.dialects import ext
from dialecta.ir import Context, Location, MLIRError, Module, Operation

_ALIAS = re.compile(rf"[#!]{SUFFIX_ID}")
_VALUE = re.compile(rf"%{SUFFIX_ID}")
_GENERIC_PROBE = '"dialecta_lsp.probe"()'


class _Probing(ext.Dialect, name="dialecta_lsp"):
    """Lends the parser to the server."""


class _ProbeOp(ext.Operation, dialect=_Probing, name="probe"):
    """Keeps the op that follows, and stops the parser before it misses the values that this op uses."""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        holder = Module.create(Location.unknown(parser.context))
        parser.parse_operation_into(holder.body)
        _probed(parser.context).append(holder.body.operations[0].operation)
        raise parser.error("has read its op")

    def print_custom(self, printer: ext.OpPrinter) -> None:
        """The op is never made, and so never printed."""


def _probed(context: Context) -> list[Operation]:
    return context.cached(_ProbeOp, list)


class DefinedTypes(NamedTuple):
    """The types of an op's results, and those of the arguments that it or a label declares, by name."""

    results: list[str]
    arguments: dict[str, str]


class ValueTypes:
    """Reads the statements of one text."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure

    @cached_property
    def _context(self) -> Context:
        context = Context(casters=False)
        context.allow_unregistered_dialects = True
        _Probing.load(context=context)
        return context

    @cached_property
    def aliases(self) -> dict[str, Statement]:
        """The first definition of each."""
        text, statements = self._structure.text, reversed(self._structure.top.statements)
        return {text[each.name.start : each.name.end]: each for each in statements if each.form is Form.ALIAS}

    def of(self, statement: Statement) -> DefinedTypes | None:
        """None if the statement itself cannot be read."""
        regions = [scope for scope in statement.braces if scope.statements]
        # A body may hold nothing that looks like an op yet, and `linalg.map { arith.addf {...} }` needs its braces.
        texts = [self._op_text(statement, left_out) for left_out in (regions, [], statement.braces)]
        # The rest of the line may belong to the op, as in `stablehlo.reduce(...) applies stablehlo.add across ...`.
        line_end = self._structure.text.find("\n", statement.end)
        texts.append(texts[1] + self._structure.text[statement.end : None if line_end < 0 else line_end])
        return next(filter(None, map(self._read, dict.fromkeys(texts))), None)

    def _read(self, op_text: str) -> DefinedTypes | None:
        op_text = without_locations(op_text)
        text = f"{self._aliases_for(op_text)}\n{_ProbeOp.OPERATION_NAME} {op_text}"
        with contextlib.suppress(MLIRError):
            Module.parse(text, self._context)
        if not _probed(self._context):
            return None
        op, parsed, arguments = _probed(self._context).pop(), ParsedText(text), {}
        for argument in [each for region in op.regions for block in region.blocks for each in block.arguments]:
            if name := _VALUE.match(text, parsed.offset_of(argument.location) or 0):
                arguments[name[0]] = str(argument.type)
        return DefinedTypes([str(result.type) for result in op.results], arguments)

    def _op_text(self, statement: Statement, left_out: list[Scope]) -> str:
        """An op with no results' names, and with a stand-in for each region that is left out."""
        text, name = self._structure.text, statement.name
        if statement.form is Form.LABEL:
            return f"{_GENERIC_PROBE} ({{{text[name.start : statement.end]}}}) : () -> ()"
        parts, done = [text[name.start : name.end] if text[name.start] == '"' else statement.full_name], name.end
        for region in left_out:
            parts += [text[done : region.start], f"{{{_GENERIC_PROBE} : () -> ()}}"]
            done = region.end
        return "".join(parts) + text[done : statement.end]

    def _aliases_for(self, op_text: str) -> str:
        text, needed, pending = self._structure.text, {}, [op_text]
        while pending:
            for name in _ALIAS.findall(pending.pop()):
                if (alias := self.aliases.get(name)) and alias.start not in needed:
                    needed[alias.start] = text[alias.start : alias.end]
                    pending.append(needed[alias.start])
        return "\n".join([needed[start] for start in sorted(needed)])
