"""Flax modules from a `jraph.GraphsTuple` to `heads.Logits`: shared layers, and two assemblies of them."""

from jaxlink.config import ModelConfig
from jaxlink.models.default import DefaultModel
from jaxlink.models.paper import PaperModel


def build(config: ModelConfig) -> DefaultModel | PaperModel:
    return PaperModel(config) if config.kind == "paper" else DefaultModel(config)
