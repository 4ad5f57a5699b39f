"""The affine dialect."""

from dialect_affine.arithmetic_ops import *
from dialect_affine.bound_maps import *
from dialect_affine.builders import *
from dialect_affine.composition import *
from dialect_affine.conditions import *
from dialect_affine.dialect import *
from dialect_affine.dma_ops import *
from dialect_affine.expansion import *
from dialect_affine.index_ops import *
from dialect_affine.loops import *
from dialect_affine.memory_ops import *
from dialect_affine.parallel import *
from dialect_affine.scopes import *
from dialect_affine.structures import *
