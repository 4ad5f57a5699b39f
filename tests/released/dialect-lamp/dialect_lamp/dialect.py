# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""The dialect."""

from . import support


class LampDialect(support.Dialect, name="lamp"):
    pass
