"""Lowering to the llvm dialect: what a dialect needs to join `--convert-to-llvm`."""

from dialect_to_llvm.descriptors import *
from dialect_to_llvm.registry import *
from dialect_to_llvm.type_converter import *
