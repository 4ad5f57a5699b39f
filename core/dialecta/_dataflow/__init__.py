"""Dataflow analyses, and the solver that runs them together."""
