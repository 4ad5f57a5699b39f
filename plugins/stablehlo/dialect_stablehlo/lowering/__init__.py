"""From StableHLO to linalg, tensor, scf and scalar ops. Only passes load this, so it may import those dialects."""
