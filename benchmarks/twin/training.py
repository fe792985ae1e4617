"""The twin's loss, optimiser step and probabilities."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.twin.graphs import Gold, Graph, table
from benchmarks.twin.models import Logits
from jaxlink.config import TrainingConfig
from jaxlink.graph.nodes import UNKNOWN
from jaxlink.training.losses import LABEL_SMOOTHING, LABEL_WEIGHT, SHARED_WEIGHT
from jaxlink.training.step import MOMENTS


def _mean(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum() / counted.sum().clamp(min=1)


def loss(logits: Logits, graph: Graph, gold: Gold) -> Tensor:
    each = F.binary_cross_entropy_with_logits(logits.links, gold.linked.float(), reduction="none")
    if logits.parent is None:
        total = _mean(each, gold.linked) + _mean(each, ~gold.linked)  # Eq. 15
    else:
        linked = table(gold.linked.float(), graph, 0.0)
        wanted = torch.cat([linked, 1 - linked.amax(dim=1, keepdim=True)], dim=1)
        competing = F.cross_entropy(logits.parent, wanted / wanted.sum(dim=1, keepdim=True))
        total = each.sum() / graph.labels.shape[0] + competing
    if logits.shared is not None:
        each = F.binary_cross_entropy_with_logits(logits.shared, gold.shared.float(), reduction="sum")
        total = total + SHARED_WEIGHT * each / graph.labels.shape[0]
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
    return graph.parents, links, best, labels, shared


class Trainer:
    """A model with its optimiser and moving average, as jaxlink's `State` and `step` are."""

    def __init__(self, model: nn.Module, config: TrainingConfig, fused: bool = True, compiled: bool = False) -> None:
        if config.optimiser != "adamw":
            raise ValueError("the twin trains with AdamW only")
        self.model, self.config, self.steps = model, config, 0
        self.params = list(model.parameters())
        self.optimiser = torch.optim.AdamW(self.params, betas=MOMENTS, weight_decay=config.weight_decay, fused=fused)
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
