"""What the dialects of tensors, memrefs and vectors share."""

from dialect_shaping.chains import *
from dialect_shaping.conditions import *
from dialect_shaping.copies import *
from dialect_shaping.indices import *
from dialect_shaping.interfaces import *
from dialect_shaping.nesting import *
from dialect_shaping.reassociations import *
from dialect_shaping.reshapes import *
from dialect_shaping.shapes import *
from dialect_shaping.slices import *
