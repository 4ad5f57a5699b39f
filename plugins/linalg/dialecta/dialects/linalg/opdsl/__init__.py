"""OpDSL, in which a structured op is written in index notation. The language is in `lang`."""

__all__: list[str] = []
