"""What the benchmarks share: resumable training runs, and tables."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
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


def run_parts(
    parts: Mapping[str, Callable[..., Iterable[Sequence[str]]]], names: Sequence[str] | None, *arguments: object
) -> list[Sequence[str]]:
    """The rows of the named parts, or of all. Each is shown as it comes, since a part can take minutes."""
    if unknown := [name for name in names or () if name not in parts]:
        sys.exit(f"there is no part {unknown[0]!r}; there are {', '.join(parts)}")
    rows = []
    for row in (row for name in names or parts for row in parts[name](*arguments)):
        print(*row, sep=" | ", file=sys.stderr)
        rows.append(row)
    return rows


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join("| " + " | ".join(row) + " |\n" for row in (header, ["---"] * len(header), *rows))


def with_interval(score: Score) -> str:
    return "{:.1f} ({:.1f} to {:.1f})".format(score.f1, *score.interval)


def percent(part: int, whole: int) -> float:
    return 100 * part / max(whole, 1)
