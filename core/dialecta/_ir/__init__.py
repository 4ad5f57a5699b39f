"""The IR data model, with the builtin types and attributes."""
