"""`dialecta lsp`: a language server for MLIR."""
