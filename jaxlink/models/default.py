"""The default model: the paper's parts, with edges that carry a state of their own."""

import flax.linen as nn
import jax.numpy as jnp
import jraph

from jaxlink.config import ModelConfig
from jaxlink.document.form import LABELS
from jaxlink.models.attention import EdgeAttention, SiblingAttention
from jaxlink.models.dropout import Dropout
from jaxlink.models.embeddings import CharacterEmbedding, TextConvolution, character_mean, sinusoids
from jaxlink.models.heads import LinkHead
from jaxlink.models.logits import ROLES, Logits

FINEST = 12.0
"""Coarse on purpose: fine positions let a network memorise its pages, and the edges hold the exact offsets."""


class DefaultModel(nn.Module):
    config: ModelConfig

    @nn.compact
    def __call__(self, graph: jraph.GraphsTuple, training: bool = False) -> Logits:
        config, characters = self.config, graph.nodes.characters
        embedded = CharacterEmbedding(config.character_width, kinds=True, name="characters")(characters)
        text = [TextConvolution(config.filters, name="text")(embedded), character_mean(embedded, characters)]
        inputs = [
            Dropout(2 * config.dropout)(jnp.hstack(text), training),
            Dropout(2 * config.dropout)(graph.nodes.meanings, training),
            sinusoids(graph.nodes.layout, config.sinusoids, FINEST) / 2,
            graph.nodes.features - 1,
            3 * nn.one_hot(graph.nodes.labels, len(LABELS) + 1),
        ]
        nodes = nn.Dense(config.width, name="nodes")(jnp.hstack(inputs))
        edges = jnp.hstack([graph.edges.rules, graph.edges.geometry])
        edges = nn.relu(nn.Dense(config.edge_width, name="edges")(edges))
        for layer in range(config.layers):
            nodes, edges = EdgeAttention(config.dropout, name=f"layer_{layer}")(nodes, edges, graph, training)
            if layer and graph.edges.siblings.size:
                edges = SiblingAttention(name=f"siblings_{layer}")(edges, graph)
        nodes = nn.LayerNorm(name="norm")(nodes)
        softmax = config.links == "softmax"
        head = LinkHead(config.edge_width, softmax, shared=config.inherit, grid=config.roles, name="links")
        return head(nodes, edges, graph)._replace(
            labels=nn.Dense(len(LABELS), name="labels")(nodes),
            roles=nn.Dense(ROLES, name="roles")(nodes) if config.roles else None,
        )
