"""Tables, ours and the peers': `python -m benchmarks.table_scores items|icdar FOLDER [--system NAME]... [--errors]`.

A system is a model, or one of `pdfplumber`, `camelot-lattice`, `camelot-hybrid` and `img2table`. Install the peers
in an environment of their own, since they bring other builds of OpenCV. `--keep` is that of `benchmarks.documents`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import jaxlink
from benchmarks import icdar
from benchmarks.expected import Rows, alike, load, match
from benchmarks.runs import markdown, percent
from benchmarks.table_systems import PEERS, Grid, System, ours
from jaxlink.evaluation.metrics import plain

app = typer.Typer(help=__doc__)
_Systems = Annotated[list[str] | None, typer.Option("--system")]
_Errors = Annotated[bool, typer.Option("--errors")]


class Counts(NamedTuple):
    right: int
    found: int
    wanted: int

    def percentages(self) -> tuple[float, float, float]:
        """Precision, recall and F1."""
        right, found, wanted = self
        return percent(right, found), percent(right, wanted), percent(2 * right, found + wanted)


class Items(NamedTuple):
    right: Rows
    missed: Rows


def line_items(system: System, folder: Path) -> dict[str, Items]:
    """For each file that has any. A line item is right if its non-empty cells are alike and in order."""
    results = {}
    for name, record in load(folder).items():
        if record.items:
            rows = [row for table in _tables(system, folder / name, record.page) for row in table.rows]
            right, _, missed = match(rows, record.items, _same_row)
            results[name] = Items(right, missed)
    return results


def _same_row(*rows: Sequence[str]) -> bool:
    found, wanted = (list(filter(plain, row)) for row in rows)
    return len(found) == len(wanted) and all(map(alike, found, wanted))


def adjacency(system: System, folder: Path) -> dict[str, Counts]:
    """For each PDF of ICDAR 2013."""
    results = {}
    for pdf in sorted(folder.glob("*.pdf")):
        found = icdar.relations([table.columns, *table.rows] for table in _tables(system, pdf))
        wanted = icdar.truth(pdf)
        results[pdf.name] = Counts((found & wanted).total(), found.total(), wanted.total())
    return results


def total(results: dict[str, Counts]) -> Counts:
    return Counts(*map(sum, zip(*results.values(), strict=True)))


def _tables(system: System, path: Path, page: int | None = None) -> list[Grid]:
    return [table for number, tables in system(path).items() if page in (None, number) for table in tables]


def _system(name: str, keep: Path | None) -> System:
    return PEERS[name] if name in PEERS else ours(jaxlink.Linker.load(name), keep)


def _share(results: list[Items]) -> str:
    right, missed = sum(len(items.right) for items in results), sum(len(items.missed) for items in results)
    return f"{percent(right, right + missed):.1f} ({right} of {right + missed})"


@app.command("items")
def _items(folder: Path, systems: _Systems = None, errors: _Errors = False, keep: Path | None = None) -> None:
    """The percentage of whole line items, in a folder with an `expected.json`."""
    rows = []
    for name in systems or ["default"]:
        results = line_items(_system(name, keep), folder)
        for file, items in results.items():
            if errors and items.missed:
                print(f"{name}: {file}: missed", *items.missed, sep="\n  ")
        pdfs = [items for file, items in results.items() if file.endswith(".pdf")]
        pictures = [items for file, items in results.items() if not file.endswith(".pdf")]
        rows.append([name, *map(_share, (pdfs + pictures, pdfs, pictures))])
    print(markdown(["", "whole line items", "in PDFs", "in pictures"], rows))


@app.command("icdar")
def _icdar(folder: Path, systems: _Systems = None, errors: _Errors = False, keep: Path | None = None) -> None:
    """Adjacency F1, in a folder with a NAME-str.xml for each NAME.pdf."""
    rows = []
    for name in systems or ["default"]:
        results = adjacency(_system(name, keep), folder)
        for file, (right, found, wanted) in results.items():
            if errors and right < max(found, wanted):
                print(f"{name}: {file}: {right} right, {found - right} wrong, {wanted - right} missed")
        rows.append([name, *(f"{figure:.1f}" for figure in total(results).percentages())])
    print(markdown(["", "precision", "recall", "F1"], rows))


if __name__ == "__main__":
    app()
