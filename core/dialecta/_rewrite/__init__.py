"""Folding, patterns and their drivers."""
