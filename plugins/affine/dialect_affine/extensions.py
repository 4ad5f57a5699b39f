"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.passmanager import Phase, Stage

TO_SCF = Stage("affine", Phase.LOOPS + 500, "lower-affine")
