"""From CHLO to StableHLO, and from its functions straight to linalg."""
