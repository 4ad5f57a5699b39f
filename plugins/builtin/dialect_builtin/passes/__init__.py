"""The passes that fit any dialect. Each module is a plugin, so that a run imports only the passes that it uses."""
