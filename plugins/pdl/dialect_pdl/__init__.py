"""The pdl dialect."""

from dialect_pdl.dialect import *
from dialect_pdl.entity_ops import *
from dialect_pdl.module import *
from dialect_pdl.pattern_op import *
from dialect_pdl.rewrite_ops import *
from dialect_pdl.runtime import *
