"""The models through which linalg's ops are tiled. The drivers are in `dialect_scf.tiling`."""

from dialect_linalg.tiling import aggregates, relayout, structured
from dialect_scf.tiling import tile_using_for
from dialect_shaping.tiling import Range, Tile, TilingInterface

__all__ = ["Range", "Tile", "TilingInterface", "tile_using_for"]
