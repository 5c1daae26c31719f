"""Whole jobs for compare_jax.py, written as users of JAX and its libraries write them."""

from collections.abc import Callable
from typing import Any

import diffrax
import equinox as eqx
import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import optax
from numpyro import distributions, infer


def data(*shape: int) -> Any:
    return np.random.default_rng(shape).standard_normal(shape, dtype=np.float32)


def flax_cnn() -> Any:
    layers = [
        nn.Conv(16, (3, 3)),
        nn.relu,
        lambda x: nn.max_pool(x, (2, 2), (2, 2)),
        nn.GroupNorm(4),
        lambda x: x.reshape(len(x), -1),
        nn.Dense(10),
    ]
    model, optimizer = nn.Sequential(layers), optax.sgd(0.002, momentum=0.9)
    images, labels = data(32, 28, 28, 1), np.arange(32) % 10
    weights = model.init(jax.random.key(0), images)

    def loss(weights: Any) -> Any:
        logits = model.apply(weights, images)
        return optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean()

    def step(weights: Any, state: Any) -> Any:
        updates, state = optimizer.update(jax.grad(loss)(weights), state)
        return optax.apply_updates(weights, updates), state

    state, jitted = optimizer.init(weights), jax.jit(step, donate_argnums=(0, 1))
    for _ in range(50):
        weights, state = jitted(weights, state)
    return weights


def flax_attention() -> Any:
    model, x = nn.MultiHeadAttention(4, dropout_rate=0.1, use_bias=False), data(8, 32, 64)
    weights = model.init(jax.random.key(0), x, deterministic=True)

    def loss(weights: Any, key: Any) -> Any:
        y = model.apply(weights, x, deterministic=False, rngs={"dropout": key})
        return jnp.mean((y - x) ** 2)

    def step(weights: Any, key: Any) -> Any:
        return jax.tree.map(lambda w, slope: w - 0.1 * slope, weights, jax.grad(loss)(weights, key))

    jitted = jax.jit(step)
    for key in jax.random.split(jax.random.key(1), 100):
        weights = jitted(weights, key)
    return weights


def optax_lbfgs() -> Any:
    a, b = data(100, 20), data(100)

    def loss(w: Any) -> Any:
        return optax.huber_loss(a @ w, b).sum()

    def step(w: Any, state: Any) -> Any:
        value, slope = jax.value_and_grad(loss)(w)
        updates, state = solver.update(slope, state, w, value=value, grad=slope, value_fn=loss)
        return optax.apply_updates(w, updates), state

    solver, w, jitted = optax.lbfgs(), jnp.zeros(20), jax.jit(step)
    state = solver.init(w)
    for _ in range(12):
        w, state = jitted(w, state)
    return w


def equinox_gru() -> Any:
    cell, optimizer = eqx.nn.GRUCell(8, 32, key=jax.random.key(1)), optax.adam(0.01)
    sequences, targets = data(16, 40, 8), data(16, 32)

    def loss(cell: Any) -> Any:
        def last(xs: Any) -> Any:
            return jax.lax.scan(lambda h, x: (cell(x, h), None), jnp.zeros(32), xs)[0]

        return jnp.mean((jax.vmap(last)(sequences) - targets) ** 2)

    def step(cell: Any, state: Any) -> Any:
        updates, state = optimizer.update(eqx.filter_grad(loss)(cell), state)
        return eqx.apply_updates(cell, updates), state

    state, jitted = optimizer.init(eqx.filter(cell, eqx.is_array)), eqx.filter_jit(step)
    for _ in range(50):
        cell, state = jitted(cell, state)
    return loss(cell)


def diffrax_predators() -> Any:
    jax.config.update("jax_enable_x64", True)  # which the stiff solver needs at this tolerance

    def field(t: Any, y: Any, rates: Any) -> Any:
        return y * jnp.stack([rates[0] - 0.4 * y[1], 0.3 * y[0] - rates[1]])

    def path(rates: Any, solver: Any) -> Any:
        return diffrax.diffeqsolve(
            diffrax.ODETerm(field),
            solver,
            0,
            5,
            0.1,
            jnp.ones(2),
            rates,
            saveat=diffrax.SaveAt(ts=jnp.linspace(0, 5, 20)),
            stepsize_controller=diffrax.PIDController(rtol=1e-6, atol=1e-6),
        ).ys

    rates = jnp.array([1.1, 0.7])
    return path(rates, diffrax.Kvaerno5()), jax.grad(lambda r: path(r, diffrax.Tsit5()).mean())(
        rates
    )


def numpyro_regression() -> Any:
    jax.config.update("jax_enable_x64", True)  # so that rounding does not send a chain another way
    x = data(100, 3)
    y = x @ np.array([1.0, -2.0, 0.5]) + data(100)

    def model() -> None:
        w = numpyro.sample("w", distributions.Normal(0, 3).expand([3]))
        noise = numpyro.sample("noise", distributions.Gamma(2, 2))
        numpyro.sample("y", distributions.Normal(x @ w, noise), obs=y)

    sampler = infer.NUTS(model, step_size=0.02, adapt_step_size=False, adapt_mass_matrix=False)
    chain = infer.MCMC(sampler, num_warmup=20, num_samples=100, progress_bar=False)
    chain.run(jax.random.key(0))
    guide = infer.autoguide.AutoNormal(model)
    fit = infer.SVI(model, guide, numpyro.optim.Adam(0.02), infer.Trace_ELBO())
    return chain.get_samples(), fit.run(jax.random.key(1), 500, progress_bar=False).params


def tiny_calls() -> Any:
    x, add = jnp.ones(4), jax.jit(lambda x: x + 1)
    for _ in range(200_000):
        x = add(x)
    return x


JOBS: dict[str, Callable[[], Any]] = {
    job.__name__: job
    for job in (
        flax_cnn,
        flax_attention,
        optax_lbfgs,
        equinox_gru,
        diffrax_predators,
        numpyro_regression,
        tiny_calls,
    )
}
