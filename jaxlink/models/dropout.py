"""Dropout on a quarter of the random bits. On a CPU, drawing a float for every unit costs more than a layer."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float


class Dropout(nn.Module):
    rate: float
    """It is rounded to a multiple of 1/256."""

    @nn.compact
    def __call__(self, values: Float[Array, "nodes width"], training: bool) -> Float[Array, "nodes width"]:
        dropped = min(round(256 * self.rate), 255)
        if not (training and dropped):
            return values
        words = jax.random.bits(self.make_rng("dropout"), (-(-values.size // 4),))
        draws = jax.lax.bitcast_convert_type(words, jnp.uint8).ravel()[: values.size].reshape(values.shape)
        return jnp.where(draws >= dropped, values * (256 / (256 - dropped)), 0)
