"""VHLO, the stored form of StableHLO. It is translated as a file is read or written, so no IR ever holds it."""
