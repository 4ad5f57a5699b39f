"""`dialecta import-td`: turns a TableGen dialect into a plugin."""
