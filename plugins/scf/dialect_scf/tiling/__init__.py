"""Tiling and fusion with the loops of scf, for any op that implements `TilingInterface`.

This package needs dialect-affine and dialect-tensor.
"""

from dialect_scf.tiling.for_loops import *
