"""A node's text and place as vectors, Eq. 1-3."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from jaxlink.graph.characters import KIND_OF, KINDS, VOCABULARY
from jaxlink.models import fast_ops


def sinusoids(values: Float[Array, "nodes values"], size: int, finest: float) -> Float[Array, "nodes size"]:
    """Eq. 3's f_sinu: sines and cosines of each value, at frequencies from 1 to `finest` radians a page."""
    frequencies = jnp.geomspace(1.0, finest, size // (2 * values.shape[1]))
    phases = values[:, :, None] * frequencies[None, None]
    return jnp.concatenate([jnp.sin(phases), jnp.cos(phases)], axis=-1).reshape(len(values), size)


def character_mean(
    embedded: Float[Array, "nodes characters width"], characters: Int[Array, "nodes characters"]
) -> Float[Array, "nodes width"]:
    """One vector for a text: the mean over its characters. Padding is embedded as zeros."""
    return embedded.sum(axis=1) / jnp.maximum((characters > 0).sum(axis=1, keepdims=True), 1)


class CharacterEmbedding(nn.Module):
    """Eq. 1 and 2. With `kinds`, a vector is its kind's plus a small one of its own, which suits unseen characters."""

    width: int
    kinds: bool = False

    @nn.compact
    def __call__(self, characters: Int[Array, "nodes characters"]) -> Float[Array, "nodes characters width"]:
        table = self.param("table", nn.initializers.normal(0.2 if self.kinds else 1.0), (VOCABULARY, self.width))
        if self.kinds:
            table += self.param("kinds", nn.initializers.normal(0.5), (KINDS, self.width))[KIND_OF]
        return jnp.where(characters[..., None] > 0, table.at[characters].get(mode="promise_in_bounds"), 0)


class TextConvolution(nn.Module):
    """The strongest response to each pattern of three characters."""

    width: int

    @nn.compact
    def __call__(self, embedded: Float[Array, "nodes characters features"]) -> Float[Array, "nodes width"]:
        responses = nn.Dense(self.width, use_bias=False, name="filters")(fast_ops.windows_of_three(embedded))
        return responses.reshape(len(embedded), -1, self.width).max(axis=1)
