"""Lowering to the llvm dialect: what a dialect needs to join `--convert-to-llvm`."""

from dialect_to_llvm.descriptors import GLOBAL_ALLOCATION, MemRefDescriptor, UnrankedMemRefDescriptor
from dialect_to_llvm.registry import Populate, add_lowering
from dialect_to_llvm.type_converter import LLVMTypeConverter, LoweringOptions, converter_of

__all__ = [
    "GLOBAL_ALLOCATION",
    "LLVMTypeConverter",
    "LoweringOptions",
    "MemRefDescriptor",
    "Populate",
    "UnrankedMemRefDescriptor",
    "add_lowering",
    "converter_of",
]
