"""The passes that transform loops."""
