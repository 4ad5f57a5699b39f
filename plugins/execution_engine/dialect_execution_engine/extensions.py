"""The stages that the engine adds to every compilation."""

from dialecta.passmanager import Phase, Stage

SIZE_CHECKS = Stage("builtin.module", Phase.LOOPS - 1, "generate-runtime-verification{checks=shapes verbose-level=0}")
