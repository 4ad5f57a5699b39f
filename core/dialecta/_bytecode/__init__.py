"""MLIR's bytecode, in and out."""
