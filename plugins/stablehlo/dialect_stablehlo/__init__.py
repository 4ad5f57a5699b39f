"""The StableHLO dialect."""

from dialect_stablehlo.attributes import *
from dialect_stablehlo.calls import *
from dialect_stablehlo.collectives import *
from dialect_stablehlo.constants import *
from dialect_stablehlo.control_flow import *
from dialect_stablehlo.convolution import *
from dialect_stablehlo.dialect import *
from dialect_stablehlo.elementwise import *
from dialect_stablehlo.indexing import *
from dialect_stablehlo.numerics import *
from dialect_stablehlo.products import *
from dialect_stablehlo.reductions import *
from dialect_stablehlo.reshaping import *
from dialect_stablehlo.slicing import *
from dialect_stablehlo.transfers import *
