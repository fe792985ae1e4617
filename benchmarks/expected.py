"""What a document is expected to give, and how a prediction is scored against that."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from jaxlink.document.form import Box, Form
from jaxlink.document.pairs import Pair, pairs, unlinked_values
from jaxlink.document.ticks import EMPTY_BOXES, is_tick_box
from jaxlink.evaluation.metrics import SIMILAR, plain
from jaxlink.io.reading import read

Texts = tuple[str, str]
Rows = Sequence[Sequence[str]]
Found = TypeVar("Found")
Wanted = TypeVar("Wanted")


class Tick(NamedTuple):
    option: str
    ticked: bool
    box: Box | None = None


class Expected(NamedTuple):
    pairs: Sequence[Texts] = ()
    ticks: Sequence[Tick] = ()
    """A tick is known by its box where it has one, and otherwise by its option."""
    tables: Sequence[Rows] = ()
    """Each with its headers as the first rows."""
    items: Rows = ()
    """The rows under the headers, but for those of a `summary`, such as one of tax rates."""
    optional: Sequence[Texts] = ()
    unkeyed: Sequence[Box] = ()
    """Where values were filled in whose key is not known. Like optional pairs, they count neither way."""
    absent: Sequence[str] = ()
    """Texts that no key or value may hold."""
    page: int | None = None
    """None for all pages."""
    may_be_refused: bool = False
    fields: Mapping[str, str] = {}
    """Named fields, with their values as `jaxlink extract` writes them."""


class Result(NamedTuple):
    right: list[Pair]
    wrong: list[Pair]
    missed: list[Texts]
    right_ticks: list[Tick]
    missed_ticks: list[Tick]
    forbidden: list[str]
    """The `absent` texts that came out."""

    @property
    def wholly_right(self) -> bool:
        return not (self.wrong or self.missed or self.missed_ticks or self.forbidden)


def load(folder: Path) -> dict[str, Expected]:
    """By file name: the folder's `expected.json`, or else what lies beside each of its PDFs and pictures."""
    if (listing := folder / "expected.json").exists():
        return {name: _from_json(record) for name, record in json.loads(listing.read_bytes()).items()}
    documents = sorted(path for path in folder.rglob("*") if path.suffix in (".pdf", ".png", ".jpg"))
    return {str(path.relative_to(folder)): _beside(path) for path in documents}


def _beside(document: Path) -> Expected:
    """NAME.json is a labelled page, and NAME.pairs.json a list of pairs. With neither, nothing may be found."""
    if (labelled := document.with_suffix(".json")).exists():
        (gold,) = read(labelled)
        return from_form(gold)
    if (listed := document.with_suffix(".pairs.json")).exists():
        return _from_json({"pairs": [pair for pair in json.loads(listed.read_bytes()) if pair[1]]})
    return Expected()


def _from_json(record: dict[str, Any]) -> Expected:
    ticks = [Tick(*tick) for tick in record.get("ticks", ())]
    return Expected(
        pairs=[(key, value) for key, value in record["pairs"] if not is_tick_box(value)],
        ticks=ticks + [Tick(key, value not in EMPTY_BOXES) for key, value in record["pairs"] if is_tick_box(value)],
        tables=[[table["columns"], *table["rows"]] for table in record.get("tables", ())],
        items=[row for table in record.get("tables", ()) if not table.get("summary") for row in table["rows"]],
        optional=[(key, value) for key, value in record.get("optional", ())],
        absent=record.get("absent", ()),
        page=record.get("page"),
        may_be_refused=record.get("may be refused", False),
        fields=record.get("fields", {}),
    )


def from_form(gold: Form) -> Expected:
    """What a labelled page, such as a filled form, is expected to give."""
    tables, texts = gold.tables or (), {entity.id: entity.text for entity in gold.entities}
    cells = {cell.entity for table in tables for cell in table.cells}
    return Expected(
        pairs=[(pair.key, pair.value or "") for pair in _filled(pairs(gold)) if pair.value_id not in cells],
        ticks=_ticks(gold),
        tables=[as_rows({(cell.row, cell.column): texts[cell.entity] for cell in table.cells}) for table in tables],
        unkeyed=[entity.box for entity in unlinked_values(gold)],
    )


def as_rows(cells: Mapping[tuple[int, int], str]) -> Rows:
    """From texts by row and column."""
    rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
    return [[cells.get((row, column), "") for column in columns] for row in rows]


def _filled(found: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in found if pair.value and not is_tick_box(pair.value)]


def _ticks(form: Form) -> list[Tick]:
    options = {pair.value_id: pair.key for pair in pairs(form)}
    boxes = (entity for entity in form.entities if is_tick_box(entity.text))
    return [Tick(options.get(box.id, ""), box.text not in EMPTY_BOXES, box.box) for box in boxes]


def score(expected: Expected, predicted: Sequence[Form]) -> Result:
    """Score the predicted pages of one document."""
    found = sorted((pair for form in predicted for pair in pairs(form)), key=lambda pair: -pair.score)
    right, others, missed = match(_filled(found), expected.pairs, _same_pair)
    wrong = [pair for pair in others if not _counts_neither_way(pair, expected)]
    ticks = [tick for form in predicted for tick in _ticks(form)]
    right_ticks, _, missed_ticks = match(ticks, expected.ticks, _same_tick)
    texts = [text for pair in found for text in (pair.key, pair.value or "")]
    forbidden = [absent for absent in expected.absent if any(absent in text for text in texts)]
    return Result(right, wrong, missed, right_ticks, missed_ticks, forbidden)


def match(
    found: Sequence[Found], wanted: Sequence[Wanted], same: Callable[[Found, Wanted], bool]
) -> tuple[list[Found], list[Found], list[Wanted]]:
    """What was found rightly, what else was found, and what was missed. Nothing is matched twice."""
    right, others, missed = [], [], list(wanted)
    for item in found:
        index = next((index for index, other in enumerate(missed) if same(item, other)), None)
        if index is None:
            others.append(item)
        else:
            right.append(item)
            del missed[index]
    return right, others, missed


def same_name(found: str, wanted: str) -> bool:
    """Alike, or the one holds the other and is at most twice as long."""
    short, long = sorted((plain(found), plain(wanted)), key=len)
    held = short in long and len(long) <= 2 * len(short)
    return held or alike(found, wanted)


def alike(one: str, other: str) -> bool:
    return Levenshtein.normalized_similarity(plain(one), plain(other)) >= SIMILAR - 1e-9


def _bare(value: str) -> str:
    letters = unicodedata.normalize("NFKC", value).casefold()
    return "".join(letter for letter in letters if not letter.isspace() and unicodedata.category(letter) != "Sc")


def same_value(found: str | None, wanted: str) -> bool:
    """Exact but for spacing, case and currency signs. A footnote's mark may be left out."""
    return _bare(found or "") in (_bare(wanted), _bare(wanted.rstrip("¹²³")))


def _same_pair(found: Pair, wanted: Texts) -> bool:
    return same_name(found.key, wanted[0]) and same_value(found.value, wanted[1])


def _same_tick(found: Tick, wanted: Tick) -> bool:
    if found.ticked != wanted.ticked:
        return False
    if wanted.box is None or found.box is None:
        return same_name(found.option, wanted.option)
    return _lies_on(found.box, wanted.box)


def _lies_on(box: Box, place: Box) -> bool:
    return all(place[axis] <= (box[axis] + box[axis + 2]) / 2 <= place[axis + 2] for axis in (0, 1))


def _counts_neither_way(pair: Pair, expected: Expected) -> bool:
    return (
        any(_same_pair(pair, optional) for optional in expected.optional)
        or any(pair.value_box and _lies_on(pair.value_box, place) for place in expected.unkeyed)
        or any(_in_table(pair.key, rows) and _in_table(pair.value or "", rows) for rows in expected.tables)
    )


def _in_table(text: str, rows: Rows) -> bool:
    """Expected tables have no boxes, so a text is inside one if it is like a stretch of a row or of a column."""
    part, lines = plain(text), [plain("".join(line)) for line in (*rows, *zip(*rows, strict=False))]
    long_enough = (line for line in lines if len(line) >= SIMILAR * len(part))
    return not part or any(fuzz.partial_ratio(part, line) >= 100 * SIMILAR for line in long_enough)
