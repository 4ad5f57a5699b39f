"""What the plugin adds to the way to machine code."""

from dialecta.passmanager import Phase, Stage

TO_STANDARD = Stage("complex", Phase.LOOPS + 550, "convert-complex-to-standard")
