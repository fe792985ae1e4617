"""Train the classifier and replace the packaged one: `python -m benchmarks.scripts.training [--lines N]`.

It must be trained again whenever RapidOCR's recognition model changes. The lines are set in all the system's fonts.
"""

from collections.abc import Sequence

import jax
import numpy as np
import optax
import typer
from jaxtyping import Array, Float, Int
from safetensors.numpy import save_file

from benchmarks.scripts.lines import UNLABELLED, line
from jaxlink.io.ocr import rapid, scripts

_HIDDEN, _BATCH, _EPOCHS, _NOISE = 256, 512, 12, 0.5

Frames = Float[np.ndarray, "frames features"]
Labels = Int[np.ndarray, "frames"]


def example(seed: int) -> tuple[Frames, Labels]:
    crop, columns = line(seed)
    frames = rapid.engine().read_line(np.array(crop.convert("RGB")), np.zeros((4, 2))).features
    return frames, columns[((np.arange(len(frames)) + 0.5) / len(frames) * len(columns)).astype(int)]


def _whitening(frames: Frames) -> Float[np.ndarray, "features state"]:
    variances, axes = np.linalg.eigh(np.cov(frames.T))
    return (axes / np.sqrt(variances.clip(1e-4)))[:, variances > 1e-4].astype(np.float32)


def _fit(states: Frames, labels: Labels) -> dict[str, Array]:
    rng, steps, width = np.random.default_rng(0), _EPOCHS * len(labels) // _BATCH, states.shape[1]
    weights = {
        "hidden": rng.normal(0, width**-0.5, (width, _HIDDEN)),
        "hidden_bias": np.zeros(_HIDDEN),
        "output": np.zeros((_HIDDEN, len(scripts.SCRIPTS))),
        "output_bias": np.zeros(len(scripts.SCRIPTS)),
    }
    optimiser = optax.adamw(optax.cosine_decay_schedule(5e-3, steps), weight_decay=0.1)

    @jax.jit
    def step(weights: dict[str, Array], state: optax.OptState, batch: Frames, wanted: Labels) -> tuple:
        def loss(weights: dict[str, Array]) -> Array:
            return optax.softmax_cross_entropy_with_integer_labels(scripts.logits(weights, batch), wanted).mean()

        updates, state = optimiser.update(jax.grad(loss)(weights), state, weights)
        return optax.apply_updates(weights, updates), state

    state = optimiser.init(weights)
    for rows in rng.integers(len(labels), size=(steps, _BATCH)):
        noise = _NOISE * rng.standard_normal((_BATCH, width), np.float32)
        weights, state = step(weights, state, states[rows] + noise, labels[rows])
    return weights


def train(examples: Sequence[tuple[Frames, Labels]]) -> dict[str, np.ndarray]:
    """Weights for raw features: the whitening that training needs is folded into the first layer."""
    frames, labels = (np.concatenate(part) for part in zip(*examples, strict=True))
    frames, labels = frames[labels != UNLABELLED], labels[labels != UNLABELLED]
    mean, whitening = frames.mean(axis=0), _whitening(frames)
    weights = jax.device_get(_fit((frames - mean) @ whitening, labels))
    hidden = whitening @ weights["hidden"]
    return weights | {"hidden": hidden, "hidden_bias": weights["hidden_bias"] - mean @ hidden}


def main(lines: int = 10_000) -> None:
    save_file(train([example(seed) for seed in range(lines)]), scripts.WEIGHTS)


if __name__ == "__main__":
    typer.run(main)
