"""Passes that leave fewer kinds of ops and types to lower."""
