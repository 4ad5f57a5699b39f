"""The shapes of integer constants. Most are written once, so each takes its shape from another of its op and type."""

from __future__ import annotations

import re
from typing import Any

from dialecta._ir.attributes import IntegerAttr
from dialecta._ir.operation import Operation
from dialecta._ir.signature import one_attribute, signature_for

_parts = re.compile(r"([\w.]+ )(0|-?[1-9][0-9]{0,18})( : i[0-9]+\r?)", re.ASCII).fullmatch


class LiteralShapes:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str, str], tuple[type[Operation], Any]] = {}

    def remember(self, text: str, following: str, op: Any) -> None:
        """Only for a constant whose declared format makes the text its attribute, and which has no other."""
        parts = _parts(text)
        if parts and op._is_constant and op._format == "attr-dict $value":
            value = op._attrs.get("value")
            if len(op._attrs) == 1 and isinstance(value, IntegerAttr) and value._type is op._results[0]._type:
                self._known[parts[1], parts[3], following] = type(op), op._results[0]._type

    def shape(self, text: str, following: str) -> tuple[Any, ...] | None:
        """What `line_shapes` keeps for a line."""
        parts = _parts(text)
        known = parts and self._known.get((parts[1], parts[3], following))
        if parts is None or known is None:
            return None
        (kind, type), number = known, int(parts[2])
        if number.bit_length() >= type.width:  # the careful parser knows which of these fit
            return None
        attrs = one_attribute("value", IntegerAttr.get(type, number))
        return signature_for([kind, attrs, 0, 0, 1, type]), True, None, None, None, None
