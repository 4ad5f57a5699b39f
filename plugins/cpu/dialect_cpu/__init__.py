"""The automatic schedule for CPUs."""
