"""The CHLO dialect."""

from dialect_chlo.attributes import *
from dialect_chlo.broadcasting import *
from dialect_chlo.functions import *
from dialect_chlo.structured import *
