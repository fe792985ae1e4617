"""What the benchmarks share: resumable training runs, and tables."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import jaxlink
from jaxlink.datasets import catalogue
from jaxlink.evaluation.metrics import Score

CONFIGS = Path(__file__).parent.parent / "configs"
PAPER, PAPER_TUNED = CONFIGS / "paper.toml", CONFIGS / "paper-tuned.toml"
LINKING_ONLY = "grouping.training.epochs=0"


def trained(folder: Path, dataset: str, file: Path | None, settings: Sequence[str], seed: int = 0) -> "jaxlink.Linker":
    """What `train.py --resume` leaves in the folder, so a benchmark that is stopped goes on where it was."""
    print(f"{folder} ...", file=sys.stderr)
    config = jaxlink.Config().updated(file, settings)
    return jaxlink.train({dataset: catalogue.load(dataset, "train")}, folder, config, seed=seed, resume=True)


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join("| " + " | ".join(row) + " |\n" for row in (header, ["---"] * len(header), *rows))


def with_interval(score: Score) -> str:
    return "{:.1f} ({:.1f} to {:.1f})".format(score.f1, *score.interval)


def percent(part: int, whole: int) -> float:
    return 100 * part / max(whole, 1)
