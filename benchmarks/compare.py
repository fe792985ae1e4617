"""JAX and PyTorch side by side: `python -m benchmarks.compare`. It writes a table and a chart.

Each contestant runs in a process of its own, one after the other. All start from the same weights and train on the same
graphs, which are built beforehand and are not timed. Pages are counted without padding.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.runs import CONFIGS, PAPER_TUNED, markdown

CONTESTANTS = {
    "jax": "jaxlink (JAX)",
    "literal": "PyTorch, as written",
    "eager": "PyTorch, tuned, eager",
    "compiled": "PyTorch, tuned, compiled",
}
_CONFIGS = {"default": None, "open": CONFIGS / "open.toml", "paper": PAPER_TUNED}
_EPOCHS = {"default": 8, "paper": 4}
_TASKS = ("training", "inference")
_INFERENCE_ROUNDS = 7


class Jax:
    def __init__(self, params: Any, stage: Any) -> None:
        import jax

        from jaxlink.inference.network import probabilities
        from jaxlink.models.architecture import Architecture
        from jaxlink.training import step

        self.architecture = Architecture.of(stage)
        self.run = jax.jit(partial(probabilities, architecture=self.architecture))
        self.stage, self.state = stage, step.start(params, stage.training)

    def prepare(self, graph: Any, targets: Any) -> tuple[Any, ...]:
        import jax

        return jax.block_until_ready((graph, jax.device_put(targets)))

    def train(self, batches: list[Any], rates: list[float]) -> None:
        from jaxlink.training import step

        for batch, rate in zip(batches, rates, strict=True):
            self.state, loss = step.step(self.state, *batch, rate, 0, self.architecture, self.stage.training)
        loss.block_until_ready()

    def infer(self, batches: list[Any]) -> None:
        import jax

        jax.block_until_ready([self.run(self.state.params, graph) for graph, _ in batches])

    def weights(self) -> Any:
        return self.state.weights

    def least_seconds(self, batches: list[Any]) -> float:
        """The seconds that inference would take if all its arithmetic ran as fast as one large matrix product."""
        import jax

        square = jax.numpy.ones((2048, 2048))
        work = sum(self.run.lower(self.state.params, graph).cost_analysis()["flops"] for graph, _ in batches)
        fastest = min(seconds(lambda: (square @ square).block_until_ready()) for _ in range(5))
        return work / (2 * len(square) ** 3) * fastest


class Torch:
    def __init__(self, params: Any, stage: Any, way: str, device: str) -> None:
        from benchmarks.twin import models, training

        tuned, self.device = way != "literal", device
        model = models.from_jax(params, stage, tuned).to(device)
        self.trainer = training.Trainer(model, stage.training, tuned, way == "compiled")

    def prepare(self, graph: Any, targets: Any) -> tuple[Any, ...]:
        from benchmarks.twin import graphs

        converted = graphs.convert(graph)
        parts = converted, graphs.gold(graph, converted, targets)
        return tuple(part._make(tensor.to(self.device) for tensor in part) for part in parts)

    def train(self, batches: list[Any], rates: list[float]) -> None:
        for batch, rate in zip(batches, rates, strict=True):
            loss = self.trainer.step(*batch, rate)
        loss.item()  # waits for a GPU

    def infer(self, batches: list[Any]) -> None:
        [self.trainer.predict(graph) for graph, _ in batches][-1][1].cpu()  # waits for a GPU

    def weights(self) -> Any:
        from benchmarks.twin import models

        return models.to_jax(self.trainer.weights())


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure(model: str, contestant: str, dataset: str, epochs: int, device: str) -> dict[str, Any]:
    from jaxlink.config import Config
    from jaxlink.datasets import catalogue, preprocessing
    from jaxlink.evaluation import scoring
    from jaxlink.graph.edges import connect
    from jaxlink.inference.linker import Linker
    from jaxlink.models import checkpoint
    from jaxlink.models.architecture import Architecture
    from jaxlink.system import runtime
    from jaxlink.training import examples, step, validation
    from jaxlink.training.batches import Batches

    runtime.tune_process()  # Its allocator settings serve PyTorch as much as JAX.
    config = Config().updated(_CONFIGS[model], [f"training.epochs={epochs}", "lexicon.pieces=0", "data.validation=0.1"])
    stage, test = config.stages()["linking"], catalogue.load(dataset, "test")
    learned, held = preprocessing.split(catalogue.load(dataset, "train"), config.data.validation)
    params = Architecture.of(stage).initial_params(0)
    runner = Jax(params, stage) if contestant == "jax" else Torch(params, stage, contestant, device)

    def packs(forms: list[Any], number: int, stage: Any) -> list[Any]:
        pool = [examples.linking_example(form, stage.graph.characters) for form in forms]
        drawn = Batches(pool, [1] * len(pool), stage, 0).epoch(number)
        return [runner.prepare(connect(pack, stage.graph), targets) for pack, targets in drawn]

    training = []
    for epoch in range(epochs):
        batches = packs(learned, epoch + 1, stage)
        rates = [
            float(step.learning_rate(stage.training, (epoch + i / len(batches)) / epochs)) for i in range(len(batches))
        ]
        training.append(seconds(partial(runner.train, batches, rates)))
    batches = packs(
        test,
        0,
        config.updated(
            None,
            ["training.augment=false", "training.distort=false", "training.recombine=false", "training.hide_labels=0"],
        ),
    )
    inference = [seconds(partial(runner.infer, batches)) for _ in range(1 + _INFERENCE_ROUNDS)]
    steady = [statistics.median(times[1:]) for times in (training, inference)]
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    weights = {"linking": runner.weights()}
    linker = validation.with_threshold(Linker(checkpoint.Card(config=config), weights), held)
    return {
        "model": model,
        "contestant": contestant,
        "epochs": epochs,
        "f1": scoring.evaluate(linker, test, "labels").f1,
        "training": len(learned) / steady[0],
        "inference": len(test) / steady[1],
        "training_range": [len(learned) / extreme(training[1:]) for extreme in (max, min)],
        "inference_range": [len(test) / extreme(inference[1:]) for extreme in (max, min)],
        "matrix_share": runner.least_seconds(batches) / steady[1] if isinstance(runner, Jax) else None,
        "compile": max(training[0] + inference[0] - sum(steady), 0),
        "memory": memory,
    }


def _in_own_process(*arguments: Any) -> dict[str, Any]:
    code = f"import json, benchmarks.compare as c; print(json.dumps(c.measure(*{arguments!r})))"
    with tempfile.TemporaryDirectory() as cold:
        environment = os.environ | {"JAXLINK_COMPILATION_CACHE": "0", "TORCHINDUCTOR_CACHE_DIR": cold}
        done = subprocess.run([sys.executable, "-c", code], env=environment, check=True, stdout=subprocess.PIPE)
    print(done.stdout.decode(), end="", file=sys.stderr)
    return json.loads(done.stdout)


def ratios(results: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    """For each model, JAX's speed over that of the better tuned twin, in training and in inference."""
    found = {}
    for ours in (result for result in results if result["contestant"] == "jax"):
        if tuned := [r for r in results if r["model"] == ours["model"] and r["contestant"] in ("eager", "compiled")]:
            found[ours["model"]] = {key: ours[key] / max(r[key] for r in tuned) for key in _TASKS}
    return found


def _table(results: list[dict[str, Any]]) -> str:
    header = ("model", "", "F1", "training pages/s", "inference pages/s", "compile s", "peak MB")
    rows = []
    for model in dict.fromkeys(result["model"] for result in results):
        own = {result["contestant"]: result for result in results if result["model"] == model}
        for name, result in own.items():
            speeds = ("{:.0f} ({:.0f} to {:.0f})".format(result[key], *result[f"{key}_range"]) for key in _TASKS)
            figures = [f"{result['f1']:.1f}", *speeds, f"{result['compile']:.1f}"]
            rows.append((model, CONTESTANTS[name], *figures, f"{result['memory']:.0f}"))
        if found := ratios(results).get(model):
            rows.append((model, "**JAX / best tuned**", "", *(f"**{ratio:.2f}x**" for ratio in found.values()), "", ""))
    shares = [f"{r['model']}: {r['matrix_share']:.0%}" for r in results if r["matrix_share"]]
    return f"{markdown(header, rows)}\nJAX's inference, as a share of the matrix-product rate: {', '.join(shares)}\n"


def _chart(results: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    models = list(dict.fromkeys(result["model"] for result in results))
    figure = Figure(figsize=(10, 2.2 * len(models)), layout="constrained")
    for model, row in zip(models, figure.subplots(len(models), 2, squeeze=False, sharey=True), strict=True):
        own = [result for result in results if result["model"] == model][::-1]
        colours = ["tab:blue" if result["contestant"] == "jax" else "tab:orange" for result in own]
        for key, axes in zip(_TASKS, row, strict=True):
            bars = axes.barh([CONTESTANTS[r["contestant"]] for r in own], [r[key] for r in own], color=colours)
            axes.bar_label(bars, fmt="%.0f", padding=3)
            axes.set_title(f"{model} model: {key}, pages/s")
            axes.margins(x=0.12)
    figure.savefig(path, dpi=80)


def run(
    out: Path,
    dataset: str = "funsd",
    epochs: Mapping[str, int] = _EPOCHS,
    contestants: Sequence[str] = tuple(CONTESTANTS),
    device: str = "cpu",
) -> list[dict[str, Any]]:
    """`device` is PyTorch's; JAX takes its default one."""
    results = [_in_own_process(model, name, dataset, epochs[model], device) for model in epochs for name in contestants]
    out.mkdir(parents=True, exist_ok=True)
    (out / "results.json").write_text(json.dumps(results, indent=2))
    (out / "table.md").write_text(_table(results))
    _chart(results, out / "chart.png")
    return results


def main(
    dataset: str = "funsd",
    out: Path = Path("runs/compare"),
    default_epochs: Annotated[int, typer.Option(min=2)] = _EPOCHS["default"],
    paper_epochs: Annotated[int, typer.Option(min=2)] = _EPOCHS["paper"],
    model: Annotated[list[str] | None, typer.Option(help=", ".join(_CONFIGS))] = None,
    contestant: Annotated[list[str] | None, typer.Option(help=", ".join(CONTESTANTS))] = None,
) -> None:
    epochs = {name: paper_epochs if name == "paper" else default_epochs for name in model or _EPOCHS}
    print(_table(run(out, dataset, epochs, contestant or tuple(CONTESTANTS))))


if __name__ == "__main__":
    typer.run(main)
