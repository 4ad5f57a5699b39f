"""What the plugin adds to the way to machine code."""

from dialecta.passmanager import Phase, Stage

TO_LINALG = Stage(
    ["chlo", "stablehlo"],
    Phase.IMPORT,
    "inline{default-pipeline=},chlo-legalize-to-stablehlo,stablehlo-aggressive-simplification,cse,"
    "stablehlo-legalize-to-linalg",
)
