"""The language in which dialects are declared."""
