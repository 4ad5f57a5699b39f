"""One module for each dialect that is lowered. Each has its conversion patterns in `PATTERNS`."""
