"""The passes. Each is an entry point of its own."""
