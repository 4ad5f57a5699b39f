"""Tiling: running an op on one block of its iteration space at a time."""

from dialect_linalg.tiling.driver import TiledOp, tile_using_for, tiling_of
from dialect_linalg.tiling.interface import Range, Tile, TilingInterface

__all__ = ["Range", "Tile", "TiledOp", "TilingInterface", "tile_using_for", "tiling_of"]
