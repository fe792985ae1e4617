"""An epoch's packs. They follow from the seed and the epoch alone, which is what makes resuming exact."""

from collections.abc import Sequence

import numpy as np

from jaxlink.config import Stage
from jaxlink.graph import packing
from jaxlink.training import augmentation, examples, recombination
from jaxlink.training.examples import Example
from jaxlink.training.targets import Targets

Packs = list[tuple[packing.Pack, Targets]]


class Batches:
    """`shares` says how often each example is seen in an epoch, on average."""

    def __init__(self, pool: Sequence[Example], shares: Sequence[float], stage: Stage, seed: int) -> None:
        self.pool, self.shares, self.stage, self.seed = pool, np.array(shares, float), stage, seed
        self.most_parents = max(example.targets.parents.shape[1] for example in pool)

    def epoch(self, number: int) -> Packs:
        random, config, size = np.random.default_rng([self.seed, number]), self.stage.training, self.stage.graph.pack
        times = np.floor(self.shares + random.random(len(self.pool))).astype(int)
        drawn = [self.pool[index] for index in random.permutation(np.repeat(np.arange(len(self.pool)), times))]
        if config.crop:
            drawn = [augmentation.crop(example, size - 1, random) for example in drawn]
        if config.recombine:
            drawn = recombination.recombine(drawn, size - 1, random)
        if config.distort:
            drawn = [augmentation.distort(example, random) for example in drawn]
        if config.augment:
            drawn = [augmentation.augment(example, random) for example in drawn]
        if config.hide_graphics:
            drawn = [augmentation.hide_graphics(example, config.hide_graphics, random) for example in drawn]
        drawn = [augmentation.hide_labels(example, config.hide_labels, random) for example in drawn]
        plan = packing.plan([len(example.page.labels) for example in drawn], size)
        return [examples.pack([drawn[index] for index in group], size, self.most_parents) for group in plan]
