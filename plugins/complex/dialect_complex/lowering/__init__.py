"""Complex ops as formulas of the real and imaginary parts."""
