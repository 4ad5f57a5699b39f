"""The shape dialect."""

from dialect_shape.computations import *
from dialect_shape.constraints import *
from dialect_shape.functions import *
from dialect_shape.types import *
