"""Reads what JAX emits, rewrites it with a Python pattern, and runs the result. Needs jax and dialect-stablehlo."""

from collections import Counter

import jax
import jax.extend
import jax.numpy as jnp
import numpy as np

from dialecta.dialects import stablehlo
from dialecta.dialects.ext import pattern
from dialecta.ir import Context, Module, Value
from dialecta.rewrite import FrozenRewritePatternSet, PatternGroup, apply_patterns_and_fold_greedily

random = np.random.default_rng(0)
WEIGHTS = random.standard_normal((16, 16), np.float32)
INPUT = random.standard_normal((16, 16), np.float32)


def model(x: jax.Array) -> jax.Array:
    normalized = x / jnp.sqrt((x * x).mean(-1, keepdims=True) + jnp.full_like(x, 1e-6))
    return jax.nn.softmax(jnp.where(jnp.tri(16, dtype=bool), normalized @ WEIGHTS, -jnp.inf))


PATTERNS = PatternGroup()


@pattern(group=PATTERNS)
def divide_by_root(op: stablehlo.DivOp, rhs: stablehlo.SqrtOp) -> Value:
    """x / √y → x · rsqrt(y)"""
    return stablehlo.MulOp(op.lhs, stablehlo.RsqrtOp(rhs.operand)).result


def count_ops(module: Module) -> Counter[str]:
    return Counter(op.name for op in module.operation.walk())


def run(text: str, x: np.ndarray) -> np.ndarray:
    backend = jax.extend.backend.get_backend("cpu")
    device = backend.devices()[0]
    (result,) = backend.compile_and_load(text, [device]).execute([jax.device_put(x, device)])
    return np.asarray(result)


with Context():
    module = Module.parse(jax.jit(model).lower(INPUT).as_text())
    before = count_ops(module)

    apply_patterns_and_fold_greedily(module, FrozenRewritePatternSet.of(PATTERNS, module.context))
    after = count_ops(module)
    for name in ("stablehlo.divide", "stablehlo.sqrt", "stablehlo.rsqrt"):
        print(f"{name}: {before[name]} → {after[name]}")
    assert (after["stablehlo.sqrt"], after["stablehlo.rsqrt"]) == (0, 1)

    constants = [np.asarray(op.value) for op in module.operation.walk(op_class=stablehlo.ConstantOp)]
    weights = max(constants, key=np.size)
    print(f"weights: {weights.dtype}{list(weights.shape)}")
    np.testing.assert_array_equal(weights, WEIGHTS)

    np.testing.assert_allclose(run(str(module), INPUT), model(jnp.asarray(INPUT)), rtol=1e-4, atol=1e-6)
    print("the results agree")
