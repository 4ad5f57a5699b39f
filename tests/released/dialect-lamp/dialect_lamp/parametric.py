# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""The types and the attributes."""

from . import support
from .dialect import LampDialect
from .enums import Tint


class BulbType(support.Type, dialect=LampDialect, name="bulb", format="`<` $watts `>`"):
    watts: int


class ShadeType(support.Type, dialect=LampDialect, name="shade", as_text=True):
    body: str


class TintAttr(support.Attribute, dialect=LampDialect, name="tint", format="`<` $value `>`"):
    """a tint"""

    summary = "a tint"

    value: Tint
