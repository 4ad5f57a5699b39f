"""Folds and simplifications. Upstream keeps them out of `--canonicalize`, so they are a pass of their own."""
