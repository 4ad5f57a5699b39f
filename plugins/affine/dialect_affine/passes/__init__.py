"""The passes that leave affine ops in place. `--lower-affine` is in `lowering`."""
