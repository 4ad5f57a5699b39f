"""The memref dialect."""

from dialect_memref.accesses import *
from dialect_memref.allocations import *
from dialect_memref.casts import *
from dialect_memref.dialect import *
from dialect_memref.dma import *
from dialect_memref.globals import *
from dialect_memref.layouts import *
from dialect_memref.metadata import *
from dialect_memref.reshapes import *
from dialect_memref.slices import *
