"""Tiling and fusion with the loops of scf, for any op that implements `TilingInterface`.

A function that cannot apply raises `ValueError` with the reason, and has changed nothing.
This package needs dialect-affine and dialect-tensor.
"""

from dialect_scf.tiling.building import *
from dialect_scf.tiling.consumers import *
from dialect_scf.tiling.fuser import FusionControl as FusionControl
from dialect_scf.tiling.loops import *
from dialect_scf.tiling.producers import *
from dialect_scf.tiling.reductions import *
from dialect_scf.tiling.splitting import *
