"""The tensor dialect."""

from dialect_tensor.cast_ops import *
from dialect_tensor.creation_ops import *
from dialect_tensor.dialect import *
from dialect_tensor.element_ops import *
from dialect_tensor.growth_ops import *
from dialect_tensor.query_ops import *
from dialect_tensor.reshape_ops import *
from dialect_tensor.slice_ops import *
