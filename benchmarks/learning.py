"""Learning curves for fine-tuning with its defaults: `python -m benchmarks.learning [family|language]...`.

Each point is `jaxlink.train(pages, init=start)`, so a fifth of its pages is held out, and is scored on other pages.
"""

import tempfile
from typing import Annotated

import typer

import jaxlink
from benchmarks import family
from benchmarks.runs import markdown
from jaxlink import Form
from jaxlink.datasets import catalogue

_SIZES = (5, 10, 20, 50)


def _case(name: str) -> tuple[jaxlink.Linker, list[Form], list[Form]]:
    """The model to start from, the pages to draw on, and those to score."""
    if name == "family":
        learned, scored = ([family.card(f"{split}-{number}") for number in range(50)] for split in ("train", "test"))
        return jaxlink.Linker.load(), learned, scored
    return jaxlink.Linker.load("open"), catalogue.load("xfund-pt", "train"), catalogue.load("xfund-pt", "test")


def main(cases: Annotated[list[str] | None, typer.Argument(help="family or language")] = None) -> None:
    for name in cases or ("family", "language"):
        start, pages, scored = _case(name)
        rows, first = [], 0
        for size in (0, *_SIZES):
            with tempfile.TemporaryDirectory() as folder:
                linker = jaxlink.train(pages[:size], folder, init=start) if size else start
            words = jaxlink.evaluate(linker, scored, "words")
            errors = sum(page.outcome.errors for page in words.results)
            first = first or errors
            rows.append((str(size), f"{words.f1:.1f}", str(errors), f"{100 - 100 * errors / first:.0f}%"))
        header = ("pages", "pair F1 from words", "pair errors", "removed")
        print(name, markdown(header, rows), sep="\n", flush=True)


if __name__ == "__main__":
    jaxlink.tune_process()
    typer.run(main)
