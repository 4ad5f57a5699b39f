"""What only C++ said, in Python. This file is yours: `dialecta import-td` never changes it.

REPORT.md gives the name to define here for each missing piece. A definition takes effect when the dialect is next
loaded, with no new import.

- A plain class that is named as an op, a type, an attribute or the dialect gives its members to that class. It may
  also set `format`, `directives` and, for an op, `traits`.
- An `ext.Directive` serves each `custom<Name>` of its name.
- A function stands for a predicate, or derives one type from another.

This module is loaded before the generated classes, so import them inside the functions that use them.
"""

from dialecta import ir


def is_small(type: ir.Type) -> bool:
    return isinstance(type, ir.IntegerType) and type.width <= 8


class ShadeType:
    cloth: ir.Type
    format = "`<` `of` $cloth `>`"


class MixOp:
    def fold(self):
        return self.lhs if self.lhs == self.rhs else None


class ShowOp:
    def verify_invariants(self):
        if not self.things:
            raise self.error("shows nothing")
