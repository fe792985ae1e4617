"""Muon as Optax computes it, in float32. PyTorch's own rounds to bfloat16, which most CPUs multiply slowly."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM, _STEPS, _RMS = 0.95, 5, 0.2
_QUINTIC = (3.4445, -4.7750, 2.0315)


class Muon:
    """Matrices of one shape are orthogonalised together."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        self.groups, self.weight_decay, self.steps = defaultdict(list), weight_decay, 0
        for matrix in matrices:
            self.groups[tuple(sorted(matrix.shape))].append(matrix)
        self.momenta = {shape: own[0].new_zeros(len(own), *shape) for shape, own in self.groups.items()}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self.steps += 1
        for shape, matrices in self.groups.items():
            gradients = torch.stack([_wide(matrix.grad) for matrix in matrices])
            momentum = self.momenta[shape].lerp_(gradients, 1 - _MOMENTUM)
            ahead = gradients.mul_((1 - _MOMENTUM) / (1 - _MOMENTUM**self.steps))
            ahead.add_(momentum, alpha=_MOMENTUM / (1 - _MOMENTUM ** (self.steps + 1)))
            for matrix, update in zip(matrices, _orthogonalised(ahead), strict=True):
                _wide(matrix).mul_(1 - rate * self.weight_decay).sub_(update, alpha=rate * _RMS * shape[1] ** 0.5)
                matrix.grad = None


def _wide(matrix: Tensor) -> Tensor:
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Newton-Schulz iterations."""
    (a, b, c), x = _QUINTIC, matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-8)
    for _ in range(_STEPS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
