"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

BYTECODE = Extension(["llvm", "bytecode"], module="dialect_llvm.attributes.bytecode")
SLOT_PARTS = Extension(["llvm", "DestructurableAllocationOpInterface"], module="dialect_llvm.slot_parts")
