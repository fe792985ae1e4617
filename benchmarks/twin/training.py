"""The twin's loss, optimiser step and probabilities."""

from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.twin.graphs import Gold, Graph, table
from benchmarks.twin.layers import Logits
from benchmarks.twin.muon import Muon
from jaxlink.config import TrainingConfig
from jaxlink.graph.nodes import UNKNOWN
from jaxlink.models.logits import LABEL_SMOOTHING, ROLES
from jaxlink.training.losses import GRID_WEIGHT, LABEL_WEIGHT, ROLE_WEIGHT, SHARED_WEIGHT
from jaxlink.training.step import MOMENTS, is_hidden_matrix


def _mean(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum() / counted.sum().clamp(min=1)


def loss(logits: Logits, graph: Graph, gold: Gold) -> Tensor:
    binary, known = partial(F.binary_cross_entropy_with_logits, reduction="none"), gold.known[graph.receivers]
    each, nodes = binary(logits.links, gold.linked.float()), gold.known.sum().clamp(min=1)
    if logits.parent is None:
        total = _mean(each, gold.linked) + _mean(each, ~gold.linked * known)  # Eq. 15
    else:
        linked = table(gold.linked.float(), graph, 0.0)
        wanted = torch.cat([linked, 1 - linked.amax(dim=1, keepdim=True)], dim=1)
        competing = F.cross_entropy(logits.parent, wanted / wanted.sum(dim=1, keepdim=True), reduction="none")
        total = (each * known).sum() / nodes + _mean(competing, gold.known)
    if logits.shared is not None:
        total = total + SHARED_WEIGHT * (binary(logits.shared, gold.shared) * known).sum() / nodes
    if logits.roles is not None:
        tables_known = gold.roles[:, 0] >= 0
        total = total + ROLE_WEIGHT * _mean(binary(logits.roles, (gold.roles == 1).float()).sum(dim=1), tables_known)
        in_line = (binary(logits.grid, gold.in_line).sum(dim=1) * gold.cells).sum()
        total = total + GRID_WEIGHT * in_line / tables_known.sum().clamp(min=1)
    if logits.labels is not None:
        labels = gold.labels.clamp(max=UNKNOWN - 1)
        wrong = F.cross_entropy(logits.labels, labels, reduction="none", label_smoothing=LABEL_SMOOTHING)
        total = total + LABEL_WEIGHT * _mean(wrong, (graph.labels == UNKNOWN) & (gold.labels != UNKNOWN))
    return total


def probabilities(logits: Logits, graph: Graph) -> tuple[Tensor, ...]:
    """The fields of jaxlink's `Scores`."""
    links = table(logits.links.sigmoid(), graph, 0.0)
    best = torch.zeros_like(links) if logits.parent is None else logits.parent.softmax(dim=1)[:, :-1]
    labels = links.new_zeros(links.shape[0], UNKNOWN) if logits.labels is None else logits.labels.softmax(dim=1)
    shared = torch.zeros_like(links) if logits.shared is None else table(logits.shared.sigmoid(), graph, 0.0)
    roles = links.new_zeros(links.shape[0], ROLES) if logits.roles is None else logits.roles.sigmoid()
    grid = links.new_zeros(*links.shape, 2) if logits.grid is None else table(logits.grid.sigmoid(), graph, 0.0)
    return graph.parents, links, best, labels, shared, roles, grid


class Trainer:
    """A model with its optimiser and moving average, as jaxlink's `State` and `step` are.

    Beside Muon, Optax gives Adam Nesterov's momentum. The twin does without it, and so keeps PyTorch's fused kernel.
    """

    def __init__(self, model: nn.Module, config: TrainingConfig, fused: bool = True, compiled: bool = False) -> None:
        self.model, self.config, self.steps = model, config, 0
        self.params = list(model.parameters())
        named = ((name.rpartition(".")[2].replace("weight", "kernel"), own) for name, own in model.named_parameters())
        hidden = {own: config.optimiser == "muon" and is_hidden_matrix(name, own.shape) for name, own in named}
        self.muon, rest = Muon(filter(hidden.get, hidden), config.weight_decay), [p for p in hidden if not hidden[p]]
        self.optimiser = torch.optim.AdamW(rest, betas=MOMENTS, weight_decay=config.weight_decay, fused=fused)
        self.average = [param.detach().clone() for param in self.params] if config.averaging else []
        wrap: Callable = torch.compile(dynamic=True) if compiled else lambda function: function
        self._loss = wrap(lambda graph, gold: loss(model(graph), graph, gold))
        self._probabilities = wrap(lambda graph: probabilities(model(graph), graph))

    def step(self, graph: Graph, gold: Gold, rate: float) -> Tensor:
        self.model.train()
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.zero_grad()
        value = self._loss(graph, gold)
        value.backward()
        self.optimiser.step()
        self.muon.step(rate)
        if self.average:
            with torch.no_grad():
                torch._foreach_lerp_(self.average, self.params, max(1 - self.config.averaging, 9 / (self.steps + 9)))
        self.steps += 1
        return value.detach()

    def predict(self, graph: Graph) -> tuple[Tensor, ...]:
        if self.model.training:
            self.model.eval()
        with torch.no_grad():
            return self._probabilities(graph)

    def weights(self) -> dict[str, Tensor]:
        """The weights to predict with."""
        names = [name for name, _ in self.model.named_parameters()]
        return dict(zip(names, self.average or self.params, strict=True))
