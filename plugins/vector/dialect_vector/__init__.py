"""The vector dialect."""

from dialect_vector import folds
from dialect_vector.dialect import *
from dialect_vector.element_ops import *
from dialect_vector.layout_ops import *
from dialect_vector.mask_ops import *
from dialect_vector.memory_ops import *
from dialect_vector.misc_ops import *
from dialect_vector.product_ops import *
from dialect_vector.reduction_ops import *
from dialect_vector.slice_ops import *
from dialect_vector.transfer_ops import *
