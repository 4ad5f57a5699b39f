# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""The lamp dialect."""

from dialecta.plugins import DialectRegistry, hookimpl

from .dialect import LampDialect
from .enums import Tint
from .ops import LightOp, MixOp, ShowOp
from .parametric import BulbType, ShadeType, TintAttr

__all__ = ["BulbType", "LampDialect", "LightOp", "MixOp", "ShadeType", "ShowOp", "Tint", "TintAttr"]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(LampDialect)
