"""What the plugin adds to the way to machine code, and to bytecode. Most modules need only the last stage."""

from typing import Any

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage


def _ops(names: str) -> list[str]:
    return [f"stablehlo.{name}" for name in names.split()]


def _to_linalg(options: Any) -> str:
    bound = f"{{custom-calls={','.join(options.custom_calls)}}}" if options.custom_calls else ""
    tidying = "inline{default-pipeline=},stablehlo-unroll-short-loops,stablehlo-aggressive-simplification,cse"
    return f"{tidying},stablehlo-legalize-to-linalg{bound}"


_COLLECTIVES = _ops(
    "all_gather all_reduce all_to_all collective_broadcast collective_permute collective_reduce cross-replica-sum "
    "reduce_scatter"
)
COMPOSITES = Stage("stablehlo.composite", Phase.IMPORT - 40, "stablehlo-legalize-composite-to-call")
ONE_DEVICE = Stage(
    ["sdy", *_COLLECTIVES, *_ops("custom_call partition_id replica_id")], Phase.IMPORT - 30, "stablehlo-to-one-device"
)
TUPLES = Stage(
    ["builtin.tuple", *_ops("future optimization_barrier token")], Phase.IMPORT - 20, "stablehlo-flatten-tuples"
)
QUANTIZED = Stage(_ops("uniform_dequantize uniform_quantize"), Phase.IMPORT - 10, "stablehlo-legalize-quant-to-math")
TO_LINALG = Stage(["chlo", "stablehlo"], Phase.IMPORT, _to_linalg)

CHLO_BYTECODE = Extension(["chlo", "bytecode"], module="dialect_chlo.bytecode")
SDY_BYTECODE = Extension(["sdy", "bytecode"], module="dialect_sdy.bytecode")
STABLEHLO_BYTECODE = Extension(["stablehlo", "bytecode"], module="dialect_stablehlo.bytecode")
