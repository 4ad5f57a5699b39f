"""Numbers, diagnostics and limits: what the IR stands on."""
