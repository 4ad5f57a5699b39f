"""The textual form, in and out."""
