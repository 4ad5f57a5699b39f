"""What upstream's bindings have besides their public API, and libraries use all the same."""
