"""OpDSL: a structured op, written as an assignment in index notation."""
