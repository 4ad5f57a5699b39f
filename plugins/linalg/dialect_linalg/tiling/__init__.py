"""Tiling: running an op on one block of its iteration space at a time."""

from dialect_linalg.tiling.driver import *
from dialect_linalg.tiling.interface import *
