"""Lowers affine ops to arith, memref, scf and vector ops."""
