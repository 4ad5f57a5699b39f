"""Dominance, effects, equivalence and the verifier."""
