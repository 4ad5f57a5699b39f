"""Upstream registers linalg's passes when this is imported. Here they need no import."""

__all__: list[str] = []
