# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""What the ops require of types and attributes."""

from typing import Annotated

from dialecta import ir

from . import support

LampSmall = Annotated[ir.Type, support.constraint("a small integer", lambda item: support.holds("is_small", item))]
