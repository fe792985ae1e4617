"""What users get on real documents: `python -m benchmarks.documents FOLDER... [--model MODEL] [--errors] [--keep DIR]`.

A folder's `expected.json` has each file's `pairs`, and may have its `page`, `ticks`, `tables`, `optional` pairs,
texts that must be `absent`, and whether it `may be refused`. A folder without one has a labelled page, NAME.json,
beside each document. `--keep` stores the pages as they were read, for later runs; empty it when a reader changes.

From Python: `summarise(measure(linker, folder, keep).values()).f1`.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import jaxlink
from benchmarks.expected import Expected, Result, load, score
from benchmarks.runs import markdown, percent
from jaxlink import Form, IncompleteError, JaxlinkError
from jaxlink.system.storage import write_whole

SURE = 0.95

Documents = Mapping[str, list[Form]]
"""The pages of each file by its name. A file that was refused has none."""


class Summary(NamedTuple):
    """Micro-averaged over files, in percent but for the counts."""

    files: int
    pairs: int
    precision: float
    recall: float
    f1: float
    ticks: int
    ticks_right: float
    sure_right: float
    """Of the pairs that score `SURE` or more."""
    sure_share: float
    """Those pairs among all that were predicted and count."""


def measure(linker: "jaxlink.Linker", folder: Path, keep: Path | None = None) -> dict[str, Result]:
    expected = load(folder)
    return score_all(expected, predict(linker, read(folder, expected, keep)))


def read(folder: Path, expected: Mapping[str, Expected], keep: Path | None = None) -> Documents:
    return {
        name: [form for form in read_pages(folder / name, keep) if record.page in (None, form.page)]
        for name, record in expected.items()
    }


def read_pages(path: Path, keep: Path | None = None) -> list[Form]:
    """Kept pages are pickled, so that a model sees exactly what the reader gave."""
    if keep is None:
        return _readable_pages(path)
    stored = keep / f"{path.name}.{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}.pickle"
    if not stored.exists():
        write_whole(stored, pickle.dumps(_readable_pages(path)))
    return pickle.loads(stored.read_bytes())


def _readable_pages(path: Path) -> list[Form]:
    try:
        return jaxlink.read(path)
    except JaxlinkError as error:
        print(error, file=sys.stderr)
        return list(error.pages) if isinstance(error, IncompleteError) else []


def predict(linker: "jaxlink.Linker", documents: Documents) -> Documents:
    predicted = iter(linker.predict([form for forms in documents.values() for form in forms]))
    return {name: [next(predicted) for _ in forms] for name, forms in documents.items()}


def score_all(expected: Mapping[str, Expected], predicted: Documents) -> dict[str, Result]:
    """A file that may be refused, and was, is expected to give nothing."""
    return {
        name: score(Expected() if record.may_be_refused and not predicted[name] else record, predicted[name])
        for name, record in expected.items()
    }


def summarise(results: Iterable[Result]) -> Summary:
    files = list(results)
    right, wrong, missed, right_ticks, missed_ticks, _ = (
        [item for file in files for item in getattr(file, part)] for part in Result._fields
    )
    sure_right, sure = (sum(pair.score >= SURE for pair in found) for found in (right, right + wrong))
    predicted, gold, ticks = len(right + wrong), len(right + missed), len(right_ticks + missed_ticks)
    return Summary(
        files=len(files),
        pairs=gold,
        precision=percent(len(right), predicted),
        recall=percent(len(right), gold),
        f1=percent(2 * len(right), predicted + gold),
        ticks=ticks,
        ticks_right=percent(len(right_ticks), ticks),
        sure_right=percent(sure_right, sure),
        sure_share=percent(sure, predicted),
    )


def table(results: Mapping[str, Result]) -> str:
    """The figures of all files, and of PDFs and pictures apart."""
    pdfs = [name for name in results if name.lower().endswith(".pdf")]
    groups = {"all": list(results), "PDFs": pdfs, "pictures": [name for name in results if name not in pdfs]}
    summaries = {group: summarise(results[name] for name in names) for group, names in groups.items() if names}
    heads = ["", "files", "pairs", "precision", "recall", "F1", "ticks", "% right"]
    rows = [[group, *(str(round(figure, 1)) for figure in summary)] for group, summary in summaries.items()]
    return markdown([*heads, f"scored {SURE} or more: % right", "% of pairs"], rows)


def errors(result: Result) -> list[str]:
    return [
        *(f"missed {key!r} -> {value!r}" for key, value in result.missed),
        *(f"wrong  {pair.key!r} -> {pair.value!r} at {pair.score:.2f}" for pair in result.wrong),
        *(f"missed {'ticked' if tick.ticked else 'empty'} box {tick.option!r}" for tick in result.missed_ticks),
        *(f"holds  {text!r}" for text in result.forbidden),
    ]


def main(
    folders: list[Path],
    model: str = "default",
    list_errors: Annotated[bool, typer.Option("--errors")] = False,
    keep: Path | None = None,
) -> None:
    linker = jaxlink.Linker.load(model)
    for folder in folders:
        results = measure(linker, folder, keep)
        faulty = {name: result for name, result in results.items() if not result.wholly_right}
        print(f"{folder}: {len(results) - len(faulty)} of {len(results)} files are wholly right")
        if list_errors:
            for name, result in faulty.items():
                print(name, *errors(result), sep="\n  ")
        print(table(results))


if __name__ == "__main__":
    typer.run(main)
