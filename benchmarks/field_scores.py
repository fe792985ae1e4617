"""Named fields: `python -m benchmarks.field_scores RECORDS FOLDER [--errors]`.

RECORDS is what `jaxlink extract --to json` wrote for its documents. The folder has the `expected.json` of
`benchmarks.papers`, or DeepForm's `labels.csv`, whose columns the schema's fields must then be named after.
Every labelled document counts, so one without a record is wrong throughout.
"""

import csv
import json
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from benchmarks.expected import load, same_name, same_value
from benchmarks.runs import markdown, percent


def _same_amount(found: str, wanted: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", found)) and Decimal(found) == Decimal(re.sub(r"[$,\s]", "", wanted))


_SAME: dict[str, Callable[[str, str], bool]] = {
    "number": same_value,
    "date": same_value,
    "total": _same_amount,
    "vendor": same_name,
    "contract_num": same_value,
    "advertiser": same_name,
    "gross_amount": _same_amount,
}
"""The fields that are scored. Names are matched as keys are, and all else must be exact."""

Truth = Mapping[str, Mapping[str, str]]
"""Each field's value, by file name."""


class Result(NamedTuple):
    right: list[str]
    wrong: dict[str, tuple[str | None, str]]
    """What was found and what was wanted, by field."""
    passed: bool
    """Whether its `review` is empty."""


def truth(folder: Path) -> Truth:
    if (labels := folder / "labels.csv").exists():
        return {f"{row['file_id']}.pdf": row for row in csv.DictReader(labels.read_text("utf-8").splitlines())}
    return {name: record.fields for name, record in load(folder).items() if record.fields}


def score(records: list[dict[str, Any]], wanted: Truth) -> dict[str, Result]:
    by_name = {Path(record["source"]).name: record for record in records}
    return {name: _score(by_name.get(name, {}), fields) for name, fields in wanted.items()}


def _score(record: dict[str, Any], fields: Mapping[str, str]) -> Result:
    right, wrong = [], {}
    for name in filter(fields.get, _SAME):
        found = (record.get("fields", {}).get(name) or {}).get("value")
        if found is not None and _SAME[name](found, fields[name]):
            right.append(name)
        else:
            wrong[name] = found, fields[name]
    return Result(right, wrong, passed=record.get("review") == [])


def summarise(results: Mapping[str, Result]) -> dict[str, tuple[int, int]]:
    """How many of how many, for each field, for all fields, and for the documents that need no review."""
    files = list(results.values())
    right, wrong = [name for file in files for name in file.right], [name for file in files for name in file.wrong]
    labelled, passed = right + wrong, [file for file in files if file.passed]
    return {name: (right.count(name), labelled.count(name)) for name in _SAME if name in labelled} | {
        "all these fields": (len(right), len(labelled)),
        "documents with an empty review": (len(passed), len(files)),
        "of those, wholly right": (sum(not file.wrong for file in passed), len(passed)),
    }


def main(records: Path, folder: Path, list_errors: Annotated[bool, typer.Option("--errors")] = False) -> None:
    results = score(list(map(json.loads, records.read_bytes().splitlines())), truth(folder))
    for name, result in results.items():
        if list_errors and result.wrong:
            faults = (f"{field}: {found!r} for {wanted!r}" for field, (found, wanted) in result.wrong.items())
            print(name + (" (empty review)" if result.passed else ""), *faults, sep="\n  ")
    rows = [[name, f"{percent(*part):.1f}", "{} of {}".format(*part)] for name, part in summarise(results).items()]
    print(markdown(["", "%", "count"], rows))


if __name__ == "__main__":
    typer.run(main)
