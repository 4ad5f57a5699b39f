"""The scf dialect."""

from dialect_scf.conditionals import *
from dialect_scf.dialect import *
from dialect_scf.forall import *
from dialect_scf.loops import *
from dialect_scf.nests import *
from dialect_scf.parallel import *
from dialect_scf.trip_counts import *
