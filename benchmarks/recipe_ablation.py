"""What each part of `open`'s recipe gives: `python -m benchmarks.recipe_ablation FOLDER... [--row ROW]... [--seeds N]`.

A run is `configs/open.toml` cut to a few minutes. It is scored on the folders of documents, as `benchmarks.documents`
does, and from words on FUNSD's and XFUND's training pages, which no run learns from.
"""

from functools import cache
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

import jaxlink
from benchmarks import documents
from benchmarks.runs import CONFIGS, markdown
from jaxlink import Form
from jaxlink.config import PAPER_RULES
from jaxlink.datasets import catalogue

_GENERATED = 2000
_SHORT = (
    "data.validation=0", "data.shares.synthetic=0.5", "data.shares.blank-forms=0.15",
    "training.epochs=8", "grouping.training.epochs=3", "training.averaging=0.99", "grouping.training.averaging=0.99",
)  # fmt: skip
_BLIND = (
    *(f"{stage}graph.graphics=false" for stage in ("", "grouping.")),
    f"graph.rules={[*PAPER_RULES, 'classes']}",
    f"grouping.graph.rules={list(PAPER_RULES)}",
)
_SETS = ("synthetic", "blank-forms")
_ROWS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "whole": (_SETS, ()),
    "no-lexicon": (_SETS, ("lexicon.pieces=0",)),
    "no-graphics": (_SETS, _BLIND),
    "no-real-forms": (("synthetic",), ("data.shares.synthetic=0.7",)),
}
_OTHER_FORMS = {"FUNSD": ("funsd",), "XFUND": tuple(f"xfund-{language}" for language in ("de", "fr", "pt", "zh"))}


@cache
def _pages(name: str) -> list[Form]:
    return catalogue.load(name, "train", synthetic_pages=_GENERATED)


def _model(row: str, seed: int, out: Path) -> jaxlink.Linker:
    (names, settings), folder = _ROWS[row], out / f"{row}-{seed}"
    if (folder / "model").exists():
        return jaxlink.Linker.load(folder)
    config = jaxlink.Config().updated(CONFIGS / "open.toml", [*_SHORT, *settings])
    return jaxlink.train({name: _pages(name) for name in names}, folder, config, seed=seed, resume=True)


def _figures(linker: jaxlink.Linker, folders: list[Path], keep: Path) -> list[float]:
    others = ([form for name in names for form in _pages(name)[:: len(names)]] for names in _OTHER_FORMS.values())
    return [
        *(documents.summarise(documents.measure(linker, folder, keep).values()).f1 for folder in folders),
        *(jaxlink.evaluate(linker, forms, "words").f1 for forms in others),
    ]


def _spread(figures: tuple[float, ...]) -> str:
    return f"{mean(figures):.1f}" + (f" ({min(figures):.1f} to {max(figures):.1f})" if len(figures) > 1 else "")


def main(
    folders: list[Path],
    rows: Annotated[list[str] | None, typer.Option("--row")] = None,
    seeds: int = 1,
    out: Path = Path("runs/recipe"),
) -> None:
    table = []
    for row in rows or _ROWS:
        runs = [_figures(_model(row, seed, out), folders, out / "pages") for seed in range(seeds)]
        table.append((row, *map(_spread, zip(*runs, strict=True))))
    print(markdown(("", *(folder.name for folder in folders), *_OTHER_FORMS), table))


if __name__ == "__main__":
    jaxlink.tune_process()
    typer.run(main)
