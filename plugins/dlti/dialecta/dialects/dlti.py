"""The dlti dialect. Importing this registers its casters."""

from dialect_dlti import *
from dialecta.dialects.ext import export

_Dialect = DLTI
DLTI.register_casters()

export(__name__, "dialect_dlti", ["query"])
