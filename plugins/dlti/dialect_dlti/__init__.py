"""The dlti dialect."""

from dialect_dlti.attributes import *
