"""The bufferization dialect."""

from dialect_bufferization.buffer_ops import *
from dialect_bufferization.conversions import *
from dialect_bufferization.dialect import *
from dialect_bufferization.tensor_ops import *
