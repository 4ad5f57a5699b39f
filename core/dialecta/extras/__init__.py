"""Upstream's conveniences for writing IR by hand."""
