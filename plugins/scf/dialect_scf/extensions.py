"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.passmanager import Phase, Stage

TO_BRANCHES = Stage("scf", Phase.BRANCHES, "convert-scf-to-cf")
