"""All the checks and timings for a GPU: `python -m benchmarks.gpu`. It fails if the GPU and the CPU disagree.

It needs the `cuda` extra, FUNSD, and a CUDA build of PyTorch for the twin. `--rehearse` runs the same code briefly on
whatever device there is, to check the script itself.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

# The runs that this script starts need the card too.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import numpy as np
import typer

import jaxlink
from benchmarks import compare
from benchmarks.runs import CONFIGS, markdown
from jaxlink import Form
from jaxlink.datasets import catalogue
from jaxlink.graph import packing
from jaxlink.graph.edges import connect
from jaxlink.graph.nodes import encode_entities
from jaxlink.inference import network
from jaxlink.models import checkpoint
from jaxlink.training import examples, step

_TOLERANCE = 1e-3
Row = tuple[str, str, str]


def _on_both(function: Callable[[], object]) -> float:
    """The largest difference between the function's numbers on the CPU and on the default device."""
    with jax.default_device(jax.devices("cpu")[0]):
        expected = jax.tree.leaves(jax.device_get(function()))
    found = jax.tree.leaves(jax.device_get(function()))
    return max(float(np.abs(a - b).max(initial=0)) for a, b in zip(expected, found, strict=True))


def differences(forms: list[Form]) -> dict[str, float]:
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


def _trained(folder: Path, *arguments: str) -> tuple[float, float]:
    """Seconds for `train.py --dataset funsd` with nothing compiled yet, and the model's F1."""
    started = time.perf_counter()
    command = [sys.executable, CONFIGS.parent / "train.py", "--dataset", "funsd", "--out", folder, *arguments]
    subprocess.run(command, check=True, env=os.environ | {"JAXLINK_COMPILATION_CACHE": "0"})
    return time.perf_counter() - started, jaxlink.evaluate(
        jaxlink.Linker.load(folder), catalogue.load("funsd", "test")
    ).f1


def training(brief: tuple[str, ...]) -> Iterator[Row]:
    large = ("--set", "graph.pack=1024", "--set", "grouping.graph.pack=1024", "--set", "training.averaging=0.98")
    ways = {"the default run": (), "with packs of 1,024": large}
    for precision in ("tensorfloat32", "bfloat16"):
        rounded = ("--set", f"training.precision={precision}", "--set", f"grouping.training.precision={precision}")
        ways[f"and {precision} products"] = large + rounded
    for name, arguments in ways.items():
        with tempfile.TemporaryDirectory() as folder:
            seconds, f1 = _trained(Path(folder), *brief, *arguments)
        yield name, f"{seconds:.0f} s, F1 {f1:.1f} (`all`, labels given)", "" if arguments else "30 s"


def evaluation(forms: list[Form], copies: int) -> Iterator[Row]:
    linker, many = jaxlink.Linker.load(), forms * copies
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
    for (name, action), target in zip(ways.items(), ("20,000", ""), strict=True):
        action()
        yield name, f"{len(many) / compare.seconds(action):,.0f} pages/s", target


def main(rehearse: bool = False) -> None:
    jaxlink.tune_process()
    device, forms = jax.devices()[0], catalogue.load("funsd", "test")
    if device.platform != "gpu" and not rehearse:
        sys.exit("JAX sees no GPU; install the cuda extra")
    found = differences(forms)
    rows = [
        (f"largest difference from the CPU: {name}", f"{value:.1e}", f"{_TOLERANCE:.0e}")
        for name, value in found.items()
    ]
    rows += training(("--config", str(CONFIGS / "tiny.toml")) if rehearse else ())
    rows += evaluation(forms, 2 if rehearse else 100)
    brief = {"epochs": {"default": 2}, "contestants": ("jax", "eager")} if rehearse else {}
    results = compare.run(Path("runs/compare-gpu"), device="cuda" if device.platform == "gpu" else "cpu", **brief)
    for model, ratios in compare.ratios(results).items():
        rows += [
            (f"the {model} model against the tuned twin, {task}", f"{ratio:.2f}x", "2x")
            for task, ratio in ratios.items()
        ]
    print(markdown((device.device_kind, "measured", "target"), rows))
    if not max(found.values()) <= _TOLERANCE:
        sys.exit(1)


if __name__ == "__main__":
    typer.run(main)
