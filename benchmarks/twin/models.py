"""The two models, and their weights to and from jaxlink."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.twin import layers
from benchmarks.twin.graphs import Graph
from benchmarks.twin.layers import Logits
from jaxlink.config import Stage
from jaxlink.document.form import LABELS
from jaxlink.graph import rules
from jaxlink.graph.characters import KIND_OF, KINDS, VOCABULARY
from jaxlink.models import checkpoint, default, paper
from jaxlink.models.logits import ROLES


def _rules(stage: Stage) -> int:
    return len(rules.chosen(stage.graph, {}))


def _lengths(graph: Graph) -> Tensor:
    return (graph.characters > 0).sum(dim=1, keepdim=True)


class PaperModel(nn.Module):
    def __init__(self, stage: Stage, tuned: bool, params: checkpoint.Weights) -> None:
        super().__init__()
        config = self.config = stage.model
        self.tuned = tuned
        self.characters = nn.ParameterDict({"table": layers.parameter(VOCABULARY, config.width // 2)})
        self.layout = nn.Linear(config.sinusoids, config.width // 2, bias=False)
        for layer in range(config.layers):
            last, page_wide = layer == config.layers - 1, config.attention_sum == "page"
            self.add_module(f"layer_{layer}", layers.GraphAttention(config.width, last, page_wide, tuned))
        seen = len(params["links"].get("own", ()))
        self.links = layers.LinkHead(config.width, seen, config.width, config, tuned)

    def forward(self, graph: Graph) -> Logits:
        table = self.characters["table"]
        if self.tuned:
            text = F.embedding_bag(graph.characters, table, mode="mean", padding_idx=0)
        else:
            text = (table[graph.characters] * (graph.characters > 0)[..., None]).sum(dim=1) / _lengths(graph)
        layout = self.layout(layers.sinusoids(graph.layout, self.config.sinusoids, paper.FINEST))
        nodes = torch.cat([text, layout], dim=1)
        for layer in range(self.config.layers):
            enhanced = getattr(self, f"layer_{layer}")(F.dropout(nodes, self.config.dropout, self.training), graph)
            nodes = nodes + enhanced if self.config.residual else enhanced
        return self.links(nodes, torch.cat([graph.rules, graph.geometry], dim=1), graph)


class DefaultModel(nn.Module):
    def __init__(self, stage: Stage, tuned: bool, params: checkpoint.Weights) -> None:
        super().__init__()
        config = self.config = stage.model
        letters, width, edge_width = config.character_width, config.width, config.edge_width
        tables = {"table": layers.parameter(VOCABULARY, letters), "kinds": layers.parameter(KINDS, letters)}
        self.characters = nn.ParameterDict(tables)
        self.register_buffer("kind_of", torch.tensor(KIND_OF), persistent=False)
        self.text = nn.ModuleDict({"filters": nn.Linear(3 * letters, config.filters, bias=False)})
        self.nodes = nn.Linear(len(params["nodes"]["kernel"]), width)
        self.edges = nn.Linear(len(params["edges"]["kernel"]), edge_width)
        self.siblings = stage.graph.siblings
        for layer in range(config.layers):
            self.add_module(
                f"layer_{layer}", layers.EdgeAttention(width, edge_width, _rules(stage), config.dropout, tuned)
            )
            if layer and self.siblings:
                self.add_module(f"siblings_{layer}", layers.SiblingAttention(edge_width))
        self.norm, self.labels = layers.layer_norm(width), nn.Linear(width, len(LABELS))
        self.links = layers.LinkHead(width, edge_width, edge_width, config, tuned)
        self.roles = nn.Linear(width, ROLES) if config.roles else None

    def forward(self, graph: Graph) -> Logits:
        table = self.characters["table"] + self.characters["kinds"].index_select(0, self.kind_of)
        embedded = F.embedding(graph.characters, table) * (graph.characters > 0)[..., None]
        windows = torch.cat([embedded[:, :-2], embedded[:, 1:-1], embedded[:, 2:]], dim=2)
        text = torch.cat([self.text["filters"](windows).amax(dim=1), embedded.sum(dim=1) / _lengths(graph)], dim=1)
        inputs = [
            F.dropout(text, 2 * self.config.dropout, self.training),
            F.dropout(graph.meanings, 2 * self.config.dropout, self.training),
            layers.sinusoids(graph.layout, self.config.sinusoids, default.FINEST) / 2,
            graph.features - 1,
            3 * F.one_hot(graph.labels, len(LABELS) + 1),
        ]
        nodes = self.nodes(torch.cat(inputs, dim=1))
        edges = F.relu(self.edges(torch.cat([graph.rules, graph.geometry], dim=1)))
        for layer in range(self.config.layers):
            nodes, edges = getattr(self, f"layer_{layer}")(nodes, edges, graph)
            if layer and self.siblings:
                edges = getattr(self, f"siblings_{layer}")(edges, graph)
        nodes = self.norm(nodes)
        links, parent, shared, grid, _, _ = self.links(nodes, edges, graph)
        return Logits(links, parent, shared, grid, self.labels(nodes), self.roles(nodes) if self.roles else None)


def from_jax(params: checkpoint.Weights, stage: Stage, tuned: bool = True) -> nn.Module:
    """The twin of a stage, with jaxlink's weights."""
    if stage.graph.scored != "all":
        raise ValueError("the twin scores every edge that carries messages")
    model = (PaperModel if stage.model.kind == "paper" else DefaultModel)(stage, tuned, params)
    state = {}
    for path, value in checkpoint.flatten(params).items():
        *modules, name = path.split("/")
        key = ".".join([*modules, "weight" if name in ("kernel", "scale") else name])
        state[key] = torch.tensor(value.T if name == "kernel" else value)
    model.load_state_dict(state)
    return model


def to_jax(tensors: dict[str, Tensor]) -> checkpoint.Weights:
    """A twin's `state_dict()`, or its gradients by name, as jaxlink's weights."""
    flat = {}
    for key, tensor in tensors.items():
        *modules, name = key.split(".")
        value = tensor.detach().cpu().numpy()
        if name == "weight":
            name, value = "kernel" if value.ndim == 2 else "scale", value.T
        flat["/".join([*modules, name])] = np.array(value)
    return checkpoint.nest(flat)
