"""The modules that are copied into each imported plugin."""
