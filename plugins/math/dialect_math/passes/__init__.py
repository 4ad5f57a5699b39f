"""The passes of the math dialect."""
