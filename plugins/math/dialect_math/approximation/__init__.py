"""Elementary functions as code without branches, within 4 units in the last place over the whole range."""
