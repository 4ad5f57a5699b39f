"""The Shardy dialect."""

from dialect_sdy.collectives import *
from dialect_sdy.computations import *
from dialect_sdy.dialect import *
from dialect_sdy.edges import *
from dialect_sdy.meshes import *
from dialect_sdy.ops import *
from dialect_sdy.rules import *
from dialect_sdy.shardings import *
