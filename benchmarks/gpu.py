"""The checks and timings for a GPU: `python -m benchmarks.gpu [PART]...`. It fails if the GPU and the CPU disagree.

It needs the `cuda` extra, FUNSD, and a CUDA build of PyTorch for the twin. `--rehearse` runs the same code briefly on
whatever device there is, to check the script itself.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

# The runs that this script starts need the card too.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import numpy as np
import typer

import jaxlink
from benchmarks import compare
from benchmarks.runs import CONFIGS, markdown, run_parts
from jaxlink import Form
from jaxlink.datasets import catalogue
from jaxlink.graph import packing
from jaxlink.graph.edges import connect
from jaxlink.graph.nodes import encode_entities
from jaxlink.inference import network
from jaxlink.models import checkpoint
from jaxlink.training import examples, step

_TOLERANCE = 1e-3
_ROUNDS = 3
Row = tuple[str, str]


def _on_both(function: Callable[[], object]) -> float:
    """The largest difference between the function's numbers on the CPU and on the default device."""
    with jax.default_device(jax.devices("cpu")[0]):
        expected = jax.tree.leaves(jax.device_get(function()))
    found = jax.tree.leaves(jax.device_get(function()))
    return float(np.max([np.abs(a - b).max(initial=0) for a, b in zip(expected, found, strict=True)]))


def _differences(forms: list[Form]) -> dict[str, float]:
    card, weights = checkpoint.load("default")
    (architecture, _, lexicon), config = jaxlink.Linker(card, weights).network("linking"), card.config
    pool = [examples.linking_example(form, config.graph.characters, lexicon) for form in forms[:4]]
    pack, targets = examples.pack(pool, config.graph.pack, max(e.targets.parents.shape[1] for e in pool))

    def gradients() -> object:
        with jax.default_matmul_precision("highest"):
            graph = connect(pack, config.graph)
            return jax.jit(jax.value_and_grad(step.loss), static_argnums=3)(
                weights["linking"], graph, targets, architecture, jax.random.key(0)
            )

    return {
        "probabilities": _on_both(
            lambda: jax.jit(network.probabilities, static_argnums=2)(
                weights["linking"], connect(pack, config.graph), architecture
            )
        ),
        "loss and gradients": _on_both(gradients),
    }


def agreement(rehearse: bool) -> Iterator[Row]:
    found = _differences(catalogue.load("funsd", "train"))
    for name, value in found.items():
        yield f"largest difference from the CPU: {name}", f"{value:.1e}"
    if not all(value <= _TOLERANCE for value in found.values()):
        sys.exit(f"the GPU and the CPU differ by more than {_TOLERANCE}")


def _trained(rehearse: bool, *settings: str) -> str:
    """The time of `train.py --dataset funsd` with nothing compiled yet, and the model's F1."""
    arguments = ["--config", str(CONFIGS / "tiny.toml")] if rehearse else []
    arguments += [f"--set={setting}" for setting in settings]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, CONFIGS.parent / "train.py", "--dataset", "funsd", "--out", folder, *arguments]
        cold = os.environ | {"JAXLINK_COMPILATION_CACHE": "0"}
        seconds = compare.seconds(lambda: subprocess.run(command, check=True, env=cold))
        f1 = jaxlink.evaluate(jaxlink.Linker.load(folder), catalogue.load("funsd", "test")).f1
    return f"{seconds:.0f} s, F1 {f1:.1f} (`all`, labels given)"


def training(rehearse: bool) -> Iterator[Row]:
    yield "`train.py --dataset funsd`, with nothing compiled yet", _trained(rehearse)


def variants(rehearse: bool) -> Iterator[Row]:
    large = ("graph.pack=1024", "grouping.graph.pack=1024", "training.averaging=0.98")
    for precision in ("float32", "tensorfloat32", "bfloat16"):
        rounded = (f"training.precision={precision}", f"grouping.training.precision={precision}")
        yield f"packs of 1,024, averaging of 0.98 and {precision} products", _trained(rehearse, *large, *rounded)


def evaluation(rehearse: bool) -> Iterator[Row]:
    linker, many = jaxlink.Linker.load(), catalogue.load("funsd", "test") * (2 if rehearse else 40)
    config = linker.card.config
    pages = [encode_entities(form.given("entities"), config.graph.characters, linker.lexicon)[0] for form in many]
    plan = packing.tight_plan([len(page.labels) for page in pages], network.ACCELERATOR_PACK)
    packs = jax.device_put(
        [packing.pack([pages[index] for index in group], network.ACCELERATOR_PACK) for group in plan]
    )
    ways = {
        "jitted evaluation: graphs and network, from packs": lambda: jax.block_until_ready(
            [linker.network("linking").score_pack(pack) for pack in packs]
        ),
        "`Linker.predict`, with encoding and decoding on the host": lambda: linker.predict(many, "entities"),
    }
    for name, action in ways.items():
        rates = sorted([len(many) / compare.seconds(action) for _ in range(1 + _ROUNDS)][1:])
        yield name, f"{statistics.median(rates):,.0f} pages/s ({rates[0]:,.0f} to {rates[-1]:,.0f})"


def twin(rehearse: bool) -> Iterator[Row]:
    brief = {"epochs": {"default": 2}, "contestants": ("jax", "eager")}
    settings = brief if rehearse else {"contestants": ("jax", "eager", "compiled")}
    device = "cuda" if jax.default_backend() == "gpu" else "cpu"
    for model, ratios in compare.ratios(compare.run(Path("runs/compare-gpu"), device=device, **settings)).items():
        yield from (
            (f"the {model} model against the tuned twin, {task}", f"{ratio:.2f}x") for task, ratio in ratios.items()
        )


PARTS = {part.__name__: part for part in (agreement, evaluation, training, variants, twin)}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None, rehearse: bool = False
) -> None:
    jaxlink.tune_process()
    if jax.default_backend() != "gpu" and not rehearse:
        sys.exit("JAX sees no GPU; install the cuda extra")
    rows = run_parts(PARTS, parts, rehearse)
    print(markdown((jax.devices()[0].device_kind, "measured"), rows))


if __name__ == "__main__":
    typer.run(main)
