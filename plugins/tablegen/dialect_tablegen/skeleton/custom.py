"""What only C++ said, in Python. This file is yours: `dialecta import-td` never changes it.

REPORT.md gives the name to define here for each missing piece. A definition takes effect when the dialect is next
loaded, with no new import.

- A plain class that is named as an op, a type, an attribute or the dialect gives its members to that class. It may
  also set `format`, `directives` and, for an op, `traits`.
- A class that is named as a family in the report gives its members to all ops of that family.
- An `ext.Directive` serves each `custom<Name>` of its name.
- A function stands for a predicate, or derives one type from another.

`from . import pieces` gives ready syntax to write these with. This module is loaded before the generated classes, so
reach them inside functions, as `pieces.own.AddOp`.
"""
