"""Test support for plugins."""
