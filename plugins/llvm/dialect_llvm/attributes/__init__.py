"""The attributes of the dialect."""
