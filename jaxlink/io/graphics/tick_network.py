"""A small convolutional network that says, for every eighth pixel each way, whether a tick box lies there.

`python -m benchmarks.tick_boxes.training` trains it.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int, UInt8
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file

from jaxlink.document.boxes import middles, overlaps

NOTHING, EMPTY, MARKED, SOLID, CELL = KINDS = range(5)
"""What may lie at a place. A solid square or disc is a box that is filled in, or else a bullet. A cell is one of a
comb's, with a character in it."""
LAYERS = ((8, 4, 24), (3, 1, 24), (4, 2, 48), (3, 1, 48), (3, 1, 48), (1, 1, len(KINDS) + 4))
"""The kernel, the stride and the channels of each."""
STRIDE = 8
SIDE = 14
"""The pixels that a usual box measures. The network knows those from about 8 to 30."""
WEIGHTS = Path(__file__).with_name("ticks.safetensors")

_LEAST_CHANCE = 0.15
_BAND, _REACH = 640, 24
_CACHED = 100_000


class Sightings(NamedTuple):
    boxes: Float[np.ndarray, "sightings 4"]
    chances: Float[np.ndarray, "sightings kinds"]

    @classmethod
    def none(cls) -> "Sightings":
        return cls(np.zeros((0, 4)), np.zeros((0, len(KINDS))))

    def where(self, kept: Bool[np.ndarray, "sightings"]) -> "Sightings":
        return Sightings(self.boxes[kept], self.chances[kept])

    def merged(self) -> "Sightings":
        """Each box once, as the surest of its sightings has it."""
        ranks = np.argsort(np.argsort(self.chances[:, NOTHING], kind="stable"))
        first, second = overlaps(self.boxes, self.boxes, 0.45)
        return self.where(np.bincount(first[ranks[second] < ranks[first]], minlength=len(ranks)) == 0)


@cache
def _weights() -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in load_file(WEIGHTS).items()}


def detect(pictures: UInt8[np.ndarray, "pictures height width"]) -> tuple[Sightings, Int[np.ndarray, "sightings"]]:
    """What may be a box in some grey pictures, and the picture that each lies in. One box can be seen several times."""
    values = np.subtract(1, pictures[..., None] * np.float32(1 / 255))
    for number, (kernel, stride, _) in enumerate(LAYERS):
        values = _convolve(np.maximum(values, 0, out=values), _weights()[f"kernel{number}"], kernel, stride)
        values += _weights()[f"bias{number}"]
    odds = np.exp(values[..., : len(KINDS)].clip(-40, 40))
    chances = odds / odds.sum(axis=-1, keepdims=True)
    owners, rows, columns = seen = np.nonzero(chances[..., NOTHING] < 1 - _LEAST_CHANCE)
    shifts, sizes = np.split(values[seen][:, len(KINDS) :].astype(float), 2, axis=1)
    centres, halves = STRIDE * (np.c_[columns, rows] + 0.5 + shifts), SIDE / 2 * np.exp(sizes.clip(-2, 2))
    return Sightings(np.hstack([centres - halves, centres + halves]), chances[seen]), owners


def search(page: UInt8[np.ndarray, "height width"]) -> Sightings:
    """The boxes of a whole page. It is read in bands, which bounds the memory."""
    page = np.pad(page, [(0, -side % STRIDE) for side in page.shape], "edge")
    found = []
    for top in range(0, len(page), _BAND):
        start = max(top - _REACH, 0)
        boxes, chances = detect(page[None, start : top + _BAND + _REACH])[0]
        boxes += (0, start, 0, start)
        found.append(Sightings(boxes, chances).where(np.abs(middles(boxes)[:, 1] - top - _BAND / 2) < _BAND / 2 + 2))
    return Sightings(*map(np.concatenate, zip(*found, strict=True))).merged()


def _convolve(
    values: Float[np.ndarray, "pictures height width inputs"],
    weights: Float[np.ndarray, "window outputs"],
    kernel: int,
    stride: int,
) -> Float[np.ndarray, "pictures rows columns outputs"]:
    margin = ((kernel - stride) // 2,) * 2
    padded = np.pad(values, ((0, 0), margin, margin, (0, 0)))
    windows = np.moveaxis(sliding_window_view(padded, (kernel, kernel), (1, 2))[:, ::stride, ::stride], 3, -1)
    outputs = np.empty((*windows.shape[:3], weights.shape[1]), np.float32)
    # A few rows at a time, so that the copies of their windows stay in the processor's cache.
    step = max(_CACHED // (windows[:, 0].size or 1), 1)
    for rows in (slice(top, top + step) for top in range(0, outputs.shape[1], step)):
        outputs[:, rows] = (windows[:, rows].reshape(-1, len(weights)) @ weights).reshape(outputs[:, rows].shape)
    return outputs
