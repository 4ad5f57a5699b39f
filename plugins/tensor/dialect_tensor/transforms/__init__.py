"""Rewrites that are no canonicalizations, in named groups of patterns. They need dialect-affine."""
