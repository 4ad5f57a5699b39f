"""The stages that the engine adds to every compilation."""

from dialecta.passmanager import Phase, Stage

# Fusion assumes that sizes agree, and loses the ops that could say where they do not.
CHECKS = Stage("builtin.module", Phase.SCHEDULE - 1, "generate-runtime-verification{checks=shapes verbose-level=0}")
