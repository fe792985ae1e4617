"""A page: the one type that is read, predicted, written, drawn, scored and trained on."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Final, Literal, get_args

from jaxlink.errors import JaxlinkError

Box = tuple[float, float, float, float]
"""Left, top, right, bottom, with y growing downwards and the same unit on both axes."""

Segment = tuple[float, float, float, float]
"""A straight line, as the x and y of one end and then of the other."""

Id = int | str
Given = Literal["labels", "entities", "words", "scan"]

LEVELS: tuple[Given, ...] = get_args(Given)
LABELS: Final = ("header", "question", "answer", "other")
MAX_WORDS = 20_000

_LABEL_ALIASES = {"key": "question", "value": "answer", "o": "other", "others": "other", "none": None, "": None}


def _label(name: str) -> str | None:
    return _LABEL_ALIASES.get(name.strip().lower(), name.strip().lower())


def free_ids(taken: Iterable[Id | None]) -> Iterator[int]:
    """The numbers that are no entity's id yet, be it written as a number or as text."""
    names = set(map(str, taken))
    return (number for number in count() if str(number) not in names)


def _ordered(box: Box) -> Box:
    left, top, right, bottom = box
    if not math.isfinite(left + top + right + bottom):
        raise JaxlinkError(f"the box {list(box)} has a coordinate that is not a finite number")
    if left <= right and top <= bottom:
        return box if type(box) is tuple else (left, top, right, bottom)
    return min(left, right), min(top, bottom), max(left, right), max(top, bottom)


@dataclass(frozen=True, slots=True)
class Word:
    """A run of text on one line: a word, or a whole line where the source knows no better.

    Its type size, weight and OCR confidence are None where the source does not have them.
    """

    text: str
    box: Box
    # A stored run knows its pages by the `repr` of their entities, which must therefore never change.
    size: float | None = field(default=None, repr=False, compare=False)
    """In the page's unit."""
    bold: bool | None = field(default=None, repr=False, compare=False)
    confidence: float | None = field(default=None, repr=False, compare=False)
    """The probability that OCR has read all of it rightly."""

    def __post_init__(self) -> None:
        if (box := _ordered(self.box)) is not self.box:
            object.__setattr__(self, "box", box)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Readers send many words between processes, and a dataclass's own way is slow."""
        return Word, (self.text, self.box, self.size, self.bold, self.confidence)


@dataclass(frozen=True, slots=True)
class Entity:
    """A key, a value, a header or other text. A label outside `LABELS` counts as not given."""

    id: Id
    text: str
    box: Box
    label: str | None = None
    words: tuple[Word, ...] = ()
    score: float = 1.0
    """The model's confidence in what it added: the label, and the grouping of the words."""
    issuer: float = field(default=0.0, repr=False, compare=False)
    """The probability that its first line names who issued the document, such as an invoice's vendor."""

    def __post_init__(self) -> None:
        if (box := _ordered(self.box)) is not self.box:
            object.__setattr__(self, "box", box)
        if self.label is not None and self.label not in LABELS:
            object.__setattr__(self, "label", _label(self.label))

    def runs(self) -> tuple[Word, ...]:
        """Its words, or its whole text as one run where it has none."""
        return self.words or (Word(self.text, self.box),)


@dataclass(frozen=True, slots=True)
class Link:
    """Question -> answer, or header -> question, by entity id."""

    parent: Id
    child: Id
    score: float = 1.0


@dataclass(frozen=True, slots=True)
class Graphics:
    """What a page draws besides its text. Its cells follow from the lines, and its tick boxes are among its words."""

    lines: tuple[Segment, ...] = ()
    """Ruling lines, the sides of frames and lines to write on. Pieces that continue each other are one line."""
    shades: tuple[Box, ...] = ()
    """Areas that are filled with another colour than the paper's."""


@dataclass(frozen=True, slots=True)
class Cell:
    """An entity's place in a table: its first row and column, and how many of each it spans."""

    entity: Id
    row: int
    column: int
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True, slots=True)
class Continuation:
    """How a table carries on one of the previous page."""

    table: int
    """That one's index among its page's tables."""
    columns: tuple[str, ...]
    """That one's headers."""
    places: tuple[int, ...]
    """Which of those columns each column of this page's cells is."""


@dataclass(frozen=True, slots=True)
class Table:
    """At least one cell. A page has its tables in reading order."""

    cells: tuple[Cell, ...]
    header_rows: int = 0
    """How many of the first rows hold the columns' headers."""
    score: float = 1.0
    continues: Continuation | None = None

    @property
    def width(self) -> int:
        return max(cell.column + cell.columns for cell in self.cells)

    @property
    def places(self) -> Sequence[int]:
        """Which column of the whole table each of its own is."""
        return self.continues.places if self.continues else range(self.width)

    @property
    def height(self) -> int:
        return max(cell.row + cell.rows for cell in self.cells)


@dataclass(frozen=True, slots=True)
class Form:
    """One page. Its boxes are in the coordinates of the source, however that is turned."""

    entities: tuple[Entity, ...] = ()
    links: tuple[Link, ...] = ()
    words: tuple[Word, ...] = ()
    """The words that belong to no entity yet."""
    source: str = ""
    page: int = 1
    name: str = ""
    """The page's own name, where one file lists many documents."""
    size: tuple[float, float] | None = None
    angle: float = 0.0
    """How far the text is turned clockwise, in degrees."""
    image: Path | bytes | None = field(default=None, repr=False)
    """The image or PDF that shows this page, as its path or its content."""
    scanned: bool = field(default=False, repr=False, compare=False)
    """Whether its text is only what OCR has read on that image."""
    graphics: Graphics | None = field(default=None, repr=False, compare=False)
    """None where the source does not show them, as with another engine's OCR output."""
    tables: tuple[Table, ...] | None = field(default=None, repr=False, compare=False)
    """None where they are not known."""
    partial: bool = field(default=False, repr=False, compare=False)
    """Whether links may be missing. Training and scoring then pass over the parents of what is `undecided`."""

    def __post_init__(self) -> None:
        for name in ("entities", "links", "words"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        check_size(len(self.words) + sum([len(entity.words) or 1 for entity in self.entities]))
        ids = Counter([entity.id for entity in self.entities])
        faults = [f"duplicate entity id {id!r}" for id, times in ids.items() if times > 1]
        faults += [
            f"the link {link.parent!r} -> {link.child!r} names the missing id {end!r}"
            for link in self.links
            for end in (link.parent, link.child)
            if end not in ids
        ]
        if faults:
            raise JaxlinkError(*faults)

    @property
    def title(self) -> str:
        """The page as messages name it."""
        part = self.name or (f"page {self.page}" if self.page > 1 else "")
        return (self.source or "the form") + (f" ({part})" if part else "")

    @property
    def level(self) -> Given:
        """The least that is known of any text on the page: what prediction has to start from."""
        if self.words:
            return "words"
        return "labels" if all(entity.label in LABELS for entity in self.entities) else "entities"

    def undecided(self) -> list[Entity]:
        """The entities of a partial page that may have a parent, though no link says so."""
        children = {link.child for link in self.links}
        return [e for e in self.entities if e.label != "other" and e.id not in children] if self.partial else []

    def fixed_words(self) -> tuple[Word, ...]:
        """The words of its entities."""
        return tuple(word for entity in self.entities for word in entity.runs())

    def boxes(self) -> list[Box]:
        """Where there is text."""
        return [entity.box for entity in self.entities] + [word.box for word in self.words]

    def above(self, min_score: float) -> "Form":
        """Without the links that score less. Their keys and values stay, unlinked."""
        return replace(self, links=tuple(link for link in self.links if link.score >= min_score))

    def renamed(self, classes: Mapping[str, str]) -> "Form":
        """With the user's own class names, in any case, as labels."""
        labels = {_label(name): label for name, label in classes.items()}
        entities = (replace(e, label=labels[e.label]) if e.label in labels else e for e in self.entities)
        return replace(self, entities=tuple(entities)) if labels else self

    def given(self, level: Given | None) -> "Form":
        """What the model may see at a level, or at the richest one: never links or tables."""
        if level is not None and level not in LEVELS:
            raise JaxlinkError(f"given must be one of {', '.join(LEVELS)}, not {level!r}")
        if level in ("words", "scan"):
            words = self.fixed_words() + self.words
            return replace(self, entities=(), links=(), tables=None, partial=False, words=words)
        if level is not None and self.words and not self.entities:
            raise JaxlinkError(f"{self.title}: has words but no entities, so {level} cannot be given")
        if level == "labels" and self.entities and not any(entity.label in LABELS for entity in self.entities):
            raise JaxlinkError(f"{self.title}: has no labels ({', '.join(LABELS)}), so they cannot be given")
        # What is given counts as certain, also where an earlier prediction scored it.
        hidden = level == "entities"
        entities = (
            e
            if e.score == 1 and not (e.issuer or (hidden and e.label))
            else Entity(e.id, e.text, e.box, None if hidden else e.label, e.words)
            for e in self.entities
        )
        return replace(self, links=(), tables=None, partial=False, entities=tuple(entities))


def check_size(words: int) -> None:
    """Refuse a page beyond the stated limit."""
    if words > MAX_WORDS:
        raise JaxlinkError(f"a page has {words:,} words; the limit is {MAX_WORDS:,}")
