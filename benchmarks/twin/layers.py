"""The layers. With `tuned` they use jaxlink's algebra; without, they follow the equations symbol by symbol.

Parameters have jaxlink's names, so that converting weights is a matter of transposing kernels.
"""

import math
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.twin.graphs import Graph, table
from jaxlink.config import ModelConfig

RULES = 3
EXCLUDED = -1e9


class Logits(NamedTuple):
    links: Tensor
    parent: Tensor | None
    shared: Tensor | None
    grid: Tensor | None
    labels: Tensor | None = None
    roles: Tensor | None = None


def parameter(*shape: int) -> nn.Parameter:
    """Weights always come from jaxlink, so that both start alike."""
    return nn.Parameter(torch.zeros(shape))


def layer_norm(width: int) -> nn.LayerNorm:
    return nn.LayerNorm(width, eps=1e-6)


def sinusoids(values: Tensor, size: int, finest: float) -> Tensor:
    frequencies = torch.logspace(0, math.log10(finest), size // 8, device=values.device)
    phases = values[:, :, None] * frequencies
    return torch.cat([phases.sin(), phases.cos()], dim=-1).flatten(1)


def segment_sum(values: Tensor, segments: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, values.shape[1]).index_add(0, segments, values)


def segment_softmax(scores: Tensor, segments: Tensor, count: int) -> Tensor:
    index = segments[:, None].expand_as(scores)
    peaks = scores.new_full((count, scores.shape[1]), EXCLUDED).scatter_reduce(0, index, scores.detach(), "amax")
    weights = (scores - peaks.index_select(0, segments)).exp()
    return weights / segment_sum(weights, segments, count).index_select(0, segments)


def softmax_by_child(scores: Tensor, graph: Graph) -> Tensor:
    """`segment_softmax` over each child's edges, as a `[nodes, k, heads]` table."""
    return table(scores, graph, EXCLUDED).transpose(0, 1).contiguous().softmax(dim=0).transpose(0, 1)


class RuleBias(nn.Module):
    def __init__(self, rules: int = RULES) -> None:
        super().__init__()
        self.beta = parameter(1, rules)

    def forward(self, scores: Tensor, graph: Graph) -> Tensor:
        biased = self.beta.shape[1]
        return scores + F.pad(self.beta * graph.rules[:, :biased], (0, scores.shape[1] - biased))


class Ends(nn.Module):
    """W [parent || child] + b for each edge."""

    def __init__(self, features: int, width: int, tuned: bool) -> None:
        super().__init__()
        self.parent, self.child, self.tuned = nn.Linear(features, width, bias=False), nn.Linear(features, width), tuned

    def forward(self, nodes: Tensor, graph: Graph) -> Tensor:
        if self.tuned:
            return self.parent(nodes).index_select(0, graph.senders) + self.child(nodes).index_select(
                0, graph.receivers
            )
        both = torch.cat([nodes[graph.senders], nodes[graph.receivers]], dim=1)
        return F.linear(both, torch.cat([self.parent.weight, self.child.weight], dim=1), self.child.bias)


class GraphAttention(nn.Module):
    """Eq. 11-13."""

    def __init__(self, width: int, biased: bool, page_wide: bool, tuned: bool) -> None:
        super().__init__()
        self.values = nn.Linear(width, RULES * width, bias=False)
        self.a, self.gamma = parameter(2, RULES, width), parameter(1, RULES)
        self.rules = RuleBias() if biased else None
        self.page_wide, self.tuned = page_wide, tuned

    def forward(self, nodes: Tensor, graph: Graph) -> Tensor:
        count = nodes.shape[0]
        values = self.values(nodes).view(count, RULES, -1)
        if self.tuned:
            own, other = torch.einsum("nhw,ehw->enh", values, self.a)
            scores = own.index_select(0, graph.receivers) + other.index_select(0, graph.senders)
        else:
            both = torch.cat([values[graph.receivers], values[graph.senders]], dim=2)
            scores = (both * torch.cat(list(self.a), dim=1)).sum(dim=2)
        scores = F.leaky_relu(scores, 0.2)
        if self.rules is not None:
            scores = self.rules(scores, graph)
        segments = graph.page[graph.receivers] if self.page_wide else graph.receivers
        weights = self.gamma * segment_softmax(scores, segments, count)
        if not self.tuned:
            return F.elu(segment_sum((weights[..., None] * values[graph.senders]).sum(dim=1), graph.receivers, count))
        mixing = segment_sum(weights, graph.receivers * count + graph.senders, count * count)
        return F.elu(mixing.view(count, -1) @ values.flatten(0, 1))


class EdgeAttention(nn.Module):
    HEADS = 4

    def __init__(self, width: int, edge_width: int, rules: int, dropout: float, tuned: bool) -> None:
        super().__init__()
        self.norm, self.gathered = layer_norm(width), layer_norm(edge_width)
        self.ends = Ends(width, edge_width, tuned)
        self.own, self.edge = nn.Linear(edge_width, edge_width, bias=False), nn.Linear(edge_width, edge_width)
        self.scores, self.rules = nn.Linear(edge_width, 2 * self.HEADS), RuleBias(min(rules, self.HEADS))
        self.mix, self.node = nn.Linear(width + 2 * edge_width, 2 * width), nn.Linear(2 * width, width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, nodes: Tensor, edges: Tensor, graph: Graph) -> tuple[Tensor, Tensor]:
        count, normed = nodes.shape[0], self.norm(nodes)
        edges = edges + self.edge(F.relu(self.ends(normed, graph) + self.own(edges)))
        upward, downward = self.scores(edges).chunk(2, dim=1)
        upward = softmax_by_child(self.rules(upward, graph), graph).flatten(0, 1).index_select(0, graph.slots)
        by_head = edges.unflatten(1, (self.HEADS, -1))
        from_parents = segment_sum((by_head * upward[..., None]).flatten(1), graph.receivers, count)
        from_children = segment_sum((by_head * (downward - 2).sigmoid()[..., None]).flatten(1), graph.senders, count)
        update = F.relu(self.mix(torch.cat([normed, from_parents, self.gathered(from_children)], dim=1)))
        return nodes + self.dropout(self.node(update)), edges


class SiblingAttention(nn.Module):
    HEADS = 2

    def __init__(self, edge_width: int) -> None:
        super().__init__()
        self.scores, self.edge = nn.Linear(edge_width, self.HEADS + 1), nn.Linear(self.HEADS, edge_width, bias=False)

    def forward(self, edges: Tensor, graph: Graph) -> Tensor:
        scores = self.scores(edges)
        weights = softmax_by_child(scores[:, 1:], graph)
        beliefs = F.pad(scores[:, 0].sigmoid(), (0, 1)).index_select(0, graph.siblings.flatten())
        agreement = (beliefs.view_as(graph.siblings) @ weights).flatten(0, 1).index_select(0, graph.slots)
        return edges + self.edge(3 * agreement)


class LinkHead(nn.Module):
    """Eq. 14: a logit for each edge and, with a softmax, a `[nodes, k + 1]` table of competing ones."""

    def __init__(self, features: int, edge_features: int, width: int, config: ModelConfig, tuned: bool) -> None:
        super().__init__()
        self.softmax, default = config.links == "softmax", config.kind == "default"
        self.shared, self.grid = default and config.inherit, default and config.roles
        outputs = 1 + self.softmax + 2 * self.grid + self.shared
        self.ends = Ends(features, width, tuned)
        self.own = parameter(edge_features, width) if edge_features else None
        self.out, self.bias = parameter(width, outputs), parameter(1, outputs)
        self.orphan = nn.Linear(features, 1) if self.softmax else None

    def forward(self, nodes: Tensor, edges: Tensor, graph: Graph) -> Logits:
        hidden = self.ends(nodes, graph)
        if self.own is not None:
            hidden = torch.addmm(hidden, edges, self.own)
        scores = torch.addmm(self.bias, F.relu(hidden), self.out)
        shared = scores[:, -1] - 3 if self.shared else None
        grid = scores[:, 1 + self.softmax : 3 + self.softmax] if self.grid else None
        if self.orphan is None:
            return Logits(scores[:, 0], None, shared, grid)
        competing = torch.cat([table(scores[:, 1], graph, EXCLUDED), self.orphan(nodes)], dim=1)
        return Logits(scores[:, 0] - 3, competing, shared, grid)
