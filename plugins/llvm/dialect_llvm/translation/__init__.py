"""Translation to the text of LLVM IR."""

from dialect_llvm.translation.module import *
