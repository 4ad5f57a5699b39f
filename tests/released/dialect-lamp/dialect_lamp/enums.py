# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""The enumerations."""

from dialecta.dialects import ext


class Tint(ext.Enum, summary="a tint"):
    """a tint"""

    warm = 0
    cold = 1
