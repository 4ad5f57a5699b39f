"""Transformations as plain functions on IR, with the groups of patterns that apply them.

A function builds at the op that it is given. If it cannot apply, it raises `NoMatchError` and has changed nothing.
"""
