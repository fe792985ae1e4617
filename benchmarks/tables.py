"""Cells with a row and a column header: `python -m benchmarks.tables [--model MODEL]`.

A cell counts if its predicted parents are exactly its two headers. The real cells are those of FUNSD's training
pages, so they are no test of a model that has learned from FUNSD.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import typer

import jaxlink
from benchmarks.runs import markdown
from jaxlink import Entity, Form
from jaxlink.datasets import catalogue
from jaxlink.datasets.synthetic import tables
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.wording import Wording
from jaxlink.document.form import Id

_BANDS = ((1, 10), (11, 30), (31, 40), (41, 80))


def long_table(seed: int, rows: int = 80) -> Form:
    chance = random.Random(f"tables-{seed}")
    sheet = Sheet(chance, Wording(chance, "inspection"))
    tables.table(sheet, 0, 0, chance.uniform(42, 80), rows, stubs=True)
    return sheet.form(f"table-{seed}")


def _parents(form: Form) -> dict[Id, set[Id]]:
    parents = defaultdict(set)
    for link in form.links:
        parents[link.child].add(link.parent)
    return parents


def cells(linker: jaxlink.Linker, forms: Sequence[Form], given: str) -> Iterator[tuple[int, bool]]:
    """Each two-parent answer's row, and whether it is right."""
    for gold, predicted in zip(forms, linker.predict(forms, given), strict=True):
        wanted, found = _parents(gold), _parents(predicted)
        own: list[Entity] = [e for e in gold.entities if e.label == "answer" and len(wanted[e.id]) == 2]
        # A generated row's header is written after the headers of the columns, so it has the larger id.
        rows = {header: row for row, header in enumerate(sorted({max(wanted[cell.id]) for cell in own}), 1)}
        yield from ((rows[max(wanted[cell.id])], found[cell.id] == wanted[cell.id]) for cell in own)


def _share(verdicts: list[bool]) -> str:
    return f"{100 * sum(verdicts) / len(verdicts):.1f} of {len(verdicts):,}"


def main(model: str = "default") -> None:
    generated, real, rows = [long_table(seed) for seed in range(40)], catalogue.load("funsd", "train"), []
    for given in ("labels", "entities"):
        found = list(cells(jaxlink.Linker.load(model), generated, given))
        bands = [_share([right for row, right in found if first <= row <= last]) for first, last in _BANDS]
        rows.append((given, *bands, _share([right for _, right in cells(jaxlink.Linker.load(model), real, given)])))
    print(markdown(("given", *("rows {} to {}".format(*band) for band in _BANDS), "FUNSD"), rows))


if __name__ == "__main__":
    jaxlink.tune_process()
    typer.run(main)
