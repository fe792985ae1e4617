"""The characters of one line, from the recogniser's frames by connectionist temporal classification."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float, Int
from onnxruntime import InferenceSession

from jaxlink.io.ocr.lines import Pixels
from jaxlink.io.ocr.networks import as_input

_HEIGHT, _FRAME = 48, 8
"""Of a line and of a step along it, in the recogniser's pixels."""
_SHORT = 12
"""A line is not squeezed below so many frames."""
_BLANK, _SPACE = 0, -1


class Characters(NamedTuple):
    """Those of a line, without its spaces."""

    texts: list[str]
    places: Float[np.ndarray, "characters"]
    """Their middles, as shares of the line's length."""
    scores: Float[np.ndarray, "characters"]
    """The probability of each where it first shows."""
    chances: Float[np.ndarray, "characters"]
    """The probability that nothing else stands at each, or between it and its neighbours."""
    spaces: Float[np.ndarray, "characters"]
    """The probability of a space before each."""


def alphabet(recogniser: InferenceSession) -> list[str]:
    """The text of each output. The first is the blank, which parts two characters."""
    return ["", *recogniser.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def run(
    recogniser: InferenceSession, crop: Pixels, stretch: float
) -> tuple[Float[np.ndarray, "frames alphabet"], Float[np.ndarray, "frames sampled"]]:
    """The probabilities and the sampled logits. The time that they take is in proportion to the `stretch`."""
    natural = _HEIGHT * crop.shape[1] / crop.shape[0] / _FRAME
    frames = max(2, round(natural * stretch), min(round(natural), _SHORT))
    scaled = cv2.resize(crop, (frames * _FRAME, _HEIGHT))
    probabilities, logits = recogniser.run(None, as_input(scaled))
    return probabilities[0], logits[0]


def decode(probabilities: Float[np.ndarray, "frames alphabet"], alphabet: Sequence[str]) -> Characters:
    best = probabilities.argmax(axis=1)
    spaces = np.where(best == len(alphabet) - 1, 1, probabilities[:, _SPACE])
    best[[alphabet[index].isspace() for index in best]] = _BLANK
    changes, shown = np.diff(best, prepend=_BLANK, append=_BLANK) != 0, best != _BLANK
    starts, ends = np.flatnonzero(shown & changes[:-1]), np.flatnonzero(shown & changes[1:])
    if not len(starts):
        return Characters([], *np.zeros((4, 0)))
    return Characters(
        [alphabet[index] for index in best[starts]],
        (starts + ends + 1) / 2 / len(best),
        probabilities[starts, best[starts]],
        np.multiply.reduceat(_agreement(probabilities, best), np.r_[0, (ends[:-1] + starts[1:]) // 2 + 1]),
        np.r_[1, np.maximum.reduceat(spaces[: starts[-1] + 1], starts)[:-1]],
    )


def _agreement(
    probabilities: Float[np.ndarray, "frames alphabet"], best: Int[np.ndarray, "frames"]
) -> Float[np.ndarray, "frames"]:
    """For each frame, the probability of the outputs that leave the text as it is, spaces aside."""
    frames, padded = np.arange(len(best)), np.concatenate([[_BLANK], best, [_BLANK]])
    before, after = padded[:-2], padded[2:]
    nothing = probabilities[:, _BLANK] + probabilities[:, _SPACE]
    # A character may last a frame longer or shorter, unless that joins it to its double.
    longer = sum(probabilities[frames, side] * ((side != _BLANK) & (before != after)) for side in (before, after))
    shorter = nothing * ((before == best) != (after == best))
    return np.where(best == _BLANK, nothing + longer, probabilities[frames, best] + shorter).clip(0, 1)
