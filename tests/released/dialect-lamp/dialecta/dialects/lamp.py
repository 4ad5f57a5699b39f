# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""The lamp dialect. Importing this registers its casters."""

from dialect_lamp import BulbType, LampDialect, LightOp, MixOp, ShadeType, ShowOp, Tint, TintAttr
from dialecta.dialects.ext import op_builder, value_builder

__all__ = [
    "BulbType",
    "LampDialect",
    "LightOp",
    "MixOp",
    "ShadeType",
    "ShowOp",
    "Tint",
    "TintAttr",
    "light",
    "mix",
    "show",
]

_Dialect = LampDialect
LampDialect.register_casters()

light = value_builder(LightOp)
mix = value_builder(MixOp)
show = op_builder(ShowOp)
