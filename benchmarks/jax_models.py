"""Everyday JAX programs. Each function here gives one, with the shapes of its float32 arguments."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

jax = import_module("jax")
jnp, lax, nn = jax.numpy, jax.lax, jax.nn

Model = tuple[Callable[..., Any], list[tuple[int, ...]]]


def _rms_norm(x: Any) -> Any:
    return x * lax.rsqrt(jnp.mean(x * x, -1, keepdims=True) + 1e-6)


def _convolve(x: Any, w: Any, stride: int = 1, groups: int = 1, layout: tuple[str, ...] = ("NCHW", "OIHW")) -> Any:
    numbers = (*layout, layout[0])
    return lax.conv_general_dilated(x, w / 16, (stride,) * 2, "SAME", None, None, numbers, groups)


def perceptron_training() -> Model:
    def loss(x: Any, first: Any, second: Any) -> Any:
        return jnp.mean((nn.gelu(x @ first / 20) @ second / 20 - x) ** 2)

    return jax.grad(loss, (1, 2)), [(250, 400), (400, 700), (700, 400)]


def transposed_product() -> Model:
    return lambda a, b: a.T @ b.T, [(600, 500), (700, 600)]


def deep_product() -> Model:
    return jnp.matmul, [(100, 9000), (9000, 130)]


def matrix_times_vector() -> Model:
    return lambda w, x, y: (w @ x, y @ w), [(1500, 1000), (1000,), (1500,)]


def batched_products() -> Model:
    return lambda a, b: jnp.einsum("bij,bkj->bik", a, b), [(200, 24, 40), (200, 20, 40)]


def gated_feed_forward() -> Model:
    def layer(x: Any, gate: Any, up: Any, down: Any) -> Any:
        h = _rms_norm(x) / 20
        return x + (nn.silu(h @ gate) * (h @ up)) @ down

    return layer, [(4, 50, 320), (320, 864), (320, 864), (864, 320)]


def attention_training() -> Model:
    def loss(q: Any, k: Any, v: Any) -> Any:
        return (nn.dot_product_attention(q, k, v, is_causal=True) ** 2).sum()

    return jax.grad(loss, (0, 1, 2)), [(2, 160, 6, 48)] * 3


def residual_block() -> Model:
    def block(x: Any, first: Any, second: Any, scale: Any) -> Any:
        h = nn.relu(_convolve(x, first) * scale[:, None, None])
        return nn.relu(x + _convolve(h, second))

    return block, [(2, 48, 28, 28), (48, 48, 3, 3), (48, 48, 3, 3), (48,)]


def separable_convolution() -> Model:
    def block(x: Any, depthwise: Any, pointwise: Any) -> Any:
        return _convolve(nn.relu6(_convolve(x, depthwise, 2, 96, ("NHWC", "HWIO"))), pointwise, layout=("NHWC", "HWIO"))

    return block, [(4, 56, 56, 96), (3, 3, 1, 96), (1, 1, 96, 24)]


def convolution_training() -> Model:
    def loss(x: Any, first: Any, second: Any) -> Any:
        h = jnp.tanh(_convolve(x, first, layout=("NHWC", "HWIO")))
        return (_convolve(h, second, 2, layout=("NHWC", "HWIO")) ** 2).mean()

    return jax.grad(loss, (1, 2)), [(8, 28, 28, 3), (3, 3, 3, 24), (3, 3, 24, 40)]


def batch_norm() -> Model:
    return lambda x: (x - x.mean((0, 1))) / jnp.sqrt(x.var((0, 1)) + 1e-5), [(40, 200, 100)]


def lstm() -> Model:
    def run(w: Any, xs: Any) -> Any:
        def step(state: tuple[Any, Any], x: Any) -> Any:
            i, f, g, o = jnp.split(jnp.concatenate([x, state[0]], -1) @ w / 12, 4, -1)
            cell = nn.sigmoid(f) * state[1] + nn.sigmoid(i) * jnp.tanh(g)
            hidden = nn.sigmoid(o) * jnp.tanh(cell)
            return (hidden, cell), hidden

        return lax.scan(step, (xs[0], xs[0]), xs)[1]

    return run, [(160, 320), (60, 16, 80)]


def adam_step() -> Model:
    def step(weights: Any, gradient: Any, mean: Any, square: Any) -> Any:
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square**2 + 0.01 * gradient**2
        return weights - 1e-3 * mean / (jnp.sqrt(square) + 1e-8), mean, square

    return step, [(700, 500)] * 4


def k_means_step() -> Model:
    def step(points: Any, centres: Any) -> Any:
        members = nn.one_hot(jnp.argmin(((points[:, None] - centres) ** 2).sum(-1), 1), len(centres))
        return members.T @ points / (members.sum(0)[:, None] + 1)

    return step, [(6000, 12), (20, 12)]


def cross_entropy() -> Model:
    def loss(logits: Any, noisy: Any) -> Any:
        return -jnp.take_along_axis(nn.log_softmax(logits), jnp.argmax(noisy, 1)[:, None], 1).mean()

    return jax.value_and_grad(loss), [(256, 3000)] * 2


def transposition() -> Model:
    return lambda x: jnp.transpose(x, (0, 3, 1, 2)) * 2, [(6, 50, 60, 70)]


def sums() -> Model:
    return lambda x: (jnp.sum(x * x), jnp.cumsum(x[:64], 1), jnp.abs(x).max(0)), [(1200, 900)]


def waves() -> Model:
    def step(_: Any, state: tuple[Any, Any]) -> tuple[Any, Any]:
        now, before = state
        curvature = sum(jnp.roll(now, shift, axis) for shift in (1, -1) for axis in (0, 1)) - 4 * now
        return 2 * now - before + 0.1 * curvature, now

    return lambda grid: lax.fori_loop(0, 10, step, (grid, grid))[0], [(300, 300)]


def sampling() -> Model:
    def draw(scores: Any) -> Any:
        noise = jax.random.normal(jax.random.key(0), scores.shape)
        return lax.top_k(scores + noise, 5)[0], jnp.sort(scores[:8])

    return draw, [(64, 2000)]


MODELS: list[Callable[[], Model]] = [
    *(transposed_product, deep_product, matrix_times_vector, batched_products, gated_feed_forward, attention_training),
    *(
        perceptron_training,
        residual_block,
        separable_convolution,
        convolution_training,
        batch_norm,
        lstm,
        adam_step,
        k_means_step,
    ),
    *(cross_entropy, transposition, sums, waves, sampling),
]
