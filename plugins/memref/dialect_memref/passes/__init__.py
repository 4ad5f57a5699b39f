"""The passes on memrefs, and the transformations beneath them."""
