"""Translation to the text of LLVM IR."""

from dialect_llvm.translation.module import translate_to_llvm_ir

__all__ = ["translate_to_llvm_ir"]
