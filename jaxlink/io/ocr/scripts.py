"""Which script a line is in, where RapidOCR's model lacks it.

The model skips such letters, or gives look-alikes, as confidently as it reads any other, so its scores cannot tell.
Its whole output can. A small classifier reads that, frame by frame; `python -m benchmarks.scripts.training` trains it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Float
from safetensors.numpy import load_file

from jaxlink.errors import JaxlinkError
from jaxlink.io.ocr.lines import Line, mean_score

_LANGUAGES = {
    "Cyrillic": "ru",
    "Greek": "el",
    "Hangul": "ko",
    "Arabic": "ar",
    "Hebrew": "he",
    "Devanagari": "hi",
    "Thai": "th",
    "Vietnamese": "vi",
}
"""A language of each script, as an example for the user."""
SCRIPTS = ("known", *_LANGUAGES, "other")
WEIGHTS = Path(__file__).with_name("scripts.safetensors")
SAMPLED = slice(None, None, 96)
"""The characters whose logits are the features. These 195 determine the model's hidden state, which has 120 numbers."""

_SURE = 0.9
_LEAST_FRAMES = 3
"""About one letter."""
_NOISE = 2e-3
"""The share of a page's frames that stains and handwriting may make look foreign."""
_MUCH = 0.1
"""A share of the frames that is more than a logo."""
_READABLE = 0.6
"""The mean score of foreign lines below which the named languages are taken to be the wrong ones."""


def features(sampled: Float[np.ndarray, "frames features"]) -> Float[np.ndarray, "frames features"]:
    return sampled - sampled.mean(axis=1, keepdims=True)


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)


def logits(weights: Mapping[str, Any], frames: Any) -> Any:
    """The classifier, for NumPy's arrays and, in training, JAX's."""
    hidden = (frames @ weights["hidden"] + weights["hidden_bias"]).clip(0)
    return hidden @ weights["output"] + weights["output_bias"]


def _chances(lines: Sequence[Line]) -> Float[np.ndarray, "frames scripts"]:
    """For the frames of all the lines. Each is judged with its neighbours, as a letter is about three wide."""
    padded = np.pad(logits(_weights(), np.concatenate([line.features for line in lines])), ((1, 1), (0, 0)), "edge")
    mean = (padded[:-2] + padded[1:-1] + padded[2:]) / 3
    odds = np.exp(mean - mean.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def foreignness(lines: Sequence[Line]) -> list[Float[np.ndarray, "_"]]:
    """For each line, the chance at each frame that RapidOCR lacks the script."""
    return np.split(1 - _chances(lines)[:, 0], np.cumsum([len(line.features) for line in lines[:-1]], dtype=int))


def _lacking(lines: Sequence[Line], share: float = _NOISE) -> str | None:
    """The page's main script among those that RapidOCR lacks, if they take more than a share of its frames."""
    if not lines:
        return None
    chances = _chances(lines)
    foreign = chances[chances[:, 0] < 1 - _SURE]
    if len(foreign) < _LEAST_FRAMES + share * len(chances):
        return None
    return SCRIPTS[1 + foreign[:, 1:].sum(axis=0).argmax()]


def _describe(script: str) -> str:
    return f"text that looks like {script}, which" if script in _LANGUAGES else "text in a script that"


def check_known(lines: Sequence[Line]) -> None:
    """Refuse a page that RapidOCR would misread."""
    if script := _lacking(lines):
        example = f"as in --language {_LANGUAGES[script]}" if script in _LANGUAGES else "by its code with --language"
        raise JaxlinkError(
            f"has {_describe(script)} the default OCR model cannot read; to have Tesseract read it, name its language, "
            f"{example} (in Python, languages=)"
        )


def check_read(lines: Sequence[Line], packs: Sequence[str]) -> None:
    """Refuse a page with much of a script that Tesseract could not read either."""
    if script := _lacking(lines, _MUCH):
        frames = [chances.sum() for chances in foreignness(lines)]
        if np.average([mean_score(line.words) for line in lines], weights=frames) < _READABLE:
            raise JaxlinkError(
                f"has {_describe(script)} Tesseract cannot read as {'+'.join(packs)}; name its language too"
            )
