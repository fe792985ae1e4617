"""The smallest runs of text that an entity can start or end with, and how they join up again.

A cut only offers a boundary. The grouping network decides, and pieces that stay together come back as written.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby, islice
from typing import NamedTuple

import numpy as np

from jaxlink import geometry
from jaxlink.errors import JaxlinkError
from jaxlink.form import MAX_WORDS, Box, Entity, Id, Word

MAX_PIECES = 2 * MAX_WORDS

_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0002ffff"
"""Chinese and Japanese, which put no spaces between words."""
_ALONE = _UNSPACED + "☐☑☒□■✓✔✗✘⊠"
_LEADER = r"_{2,}|\.{4,}|…{2,}"
_PIECE = re.compile(
    rf"""(?P<leader>{_LEADER})
    | (?:[a-zA-Z]+://|mailto:|[A-Z]:\\)[^\s{_ALONE}]*
    | [{_ALONE}][:：]?
    | (?:(?!{_LEADER})[^\s:：{_ALONE}]|(?<=\d)[:：](?=\d))+[:：]*
    | [:：]+""",
    re.VERBOSE,
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}\uff01-\uff65]").match
_MAY_RUN_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]").search


class Piece(NamedTuple):
    word: Word
    start: int
    end: int
    box: Box
    """On the upright page."""

    @property
    def text(self) -> str:
        return self.word.text[self.start : self.end]


@cache
def character_width(character: str) -> float:
    """A character's rough advance in a proportional font, in ems."""
    if unicodedata.combining(character):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.3 if character in " .,:;'|!iljtfrI()-/" else 0.7 if character.isupper() or character in "mw" else 0.56


def cut(words: Sequence[Word], angle: float) -> list[Piece]:
    """Cut at spaces, after a colon (but not in `10:30` or a URL), and around ideographs and tick boxes.

    The lines to write on (`_____`, `......`) are not text and give no piece.
    """
    pieces = []
    boxes = geometry.upright(geometry.as_array(word.box for word in words), angle).tolist()
    for word, box in zip(words, boxes, strict=True):
        if word.text.isascii() and word.text.isalnum():  # Most words are plain, and this halves the time.
            pieces.append(Piece(word, 0, len(word.text), tuple(box)))
            continue
        spans = [match.span() for match in _PIECE.finditer(word.text) if not match["leader"]]
        if spans and len(word.text) > 3 and _stands(box) and not _IS_UNSPACED(word.text):
            spans = [(spans[0][0], spans[-1][1])]  # Text that runs up a margin is not cut.
        pieces += [Piece(word, *span, part) for span, part in zip(spans, _share(word.text, box, spans), strict=True)]
    return pieces


def check_count(words: Sequence[Word]) -> None:
    """Refuse a page whose few runs hold more pieces than a page of words at the limit does."""
    found = (match for word in words for match in _PIECE.finditer(word.text))
    if sum(len(word.text) for word in words) > MAX_PIECES and next(islice(found, MAX_PIECES, None), None):
        raise JaxlinkError(f"a page has over {MAX_PIECES:,} words and ideographs in its lines, which is the limit")


def _stands(box: Box) -> bool:
    return box[3] - box[1] > 1.5 * (box[2] - box[0])


def _share(text: str, box: Box, spans: list[tuple[int, int]]) -> list[Box]:
    """The parts of a run's box that spans of its text take."""
    left, top, right, bottom = box
    if spans == [(0, len(text))]:
        return [(left, top, right, bottom)]
    edges = np.array([0, *accumulate(map(character_width, text))])
    shares = (edges / (edges[-1] or 1))[np.array(spans, int).reshape(-1, 2)]
    if _stands(box) and _IS_UNSPACED(text):
        return [(left, start, right, end) for start, end in (top + shares * (bottom - top)).tolist()]
    if right_to_left(text):
        shares = 1 - shares[:, ::-1]
    return [(start, top, end, bottom) for start, end in (left + shares * (right - left)).tolist()]


def right_to_left(text: str) -> bool:
    if not _MAY_RUN_LEFT(text):
        return False
    directions = [unicodedata.bidirectional(character) for character in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def lines(pieces: Sequence[Piece]) -> list[list[int]]:
    """The indices of one entity's pieces, line by line, in the order in which they are read."""
    if len(pieces) == 1:
        return [[0]]
    step = -1 if right_to_left("".join([piece.text for piece in pieces])) else 1
    return [line[::step] for line in geometry.lines([piece.box for piece in pieces])]


def entity(number: Id, pieces: Sequence[Piece], angle: float, label: str | None = None, score: float = 1.0) -> Entity:
    """Pieces joined into an entity, with boxes on the page as it lies."""
    ordered = [pieces[index] for line in lines(pieces) for index in line]
    text, words, previous = "", [], None
    for _, group in groupby(ordered, key=lambda piece: id(piece.word)):
        run = list(group)
        word = _rejoin(run, angle)
        if previous is not None and not _touch(previous, run[0]):
            text += " "
        text, previous = text + word.text, run[-1]
        words.append(word)
    return Entity(number, text, geometry.hull(word.box for word in words), label, tuple(words), score)


def share_out(
    pieces: Sequence[Piece], regions: Sequence[Sequence[Box]], angle: float, least: float
) -> dict[int | None, list[Piece]]:
    """Each piece under the index of the region that covers most of it, or under None if that is `least` or less."""
    owners = np.array([index for index, boxes in enumerate(regions) for _ in boxes], int)
    known = geometry.as_array(box for boxes in regions for box in boxes)
    shared: dict[int | None, list[Piece]] = {}
    for piece, box in zip(pieces, geometry.turned(geometry.as_array(p.box for p in pieces), angle), strict=True):
        covered = np.bincount(owners, geometry.shared_area(box, known), minlength=1)
        owner = int(covered.argmax()) if covered.max() > least * (box[2:] - box[:2]).prod() else None
        shared.setdefault(owner, []).append(piece)
    return shared


def phrases(words: Sequence[Word], angle: float) -> list[list[Piece]]:
    """Pieces grouped by rule: those that follow each other closely on a line."""
    pieces, found = cut(words, angle), list[list[Piece]]()
    for line in geometry.lines([piece.box for piece in pieces]):
        end = -np.inf
        for piece in (pieces[index] for index in line):
            if piece.box[0] - end > piece.box[3] - piece.box[1]:
                found.append([])
            found[-1].append(piece)
            end = max(end, piece.box[2])
    return found


def rejoined(pieces: Sequence[Piece], angle: float) -> list[Word]:
    """Pieces as words again, as far as they follow each other."""
    runs: list[list[Piece]] = []
    for before, piece in zip([None, *pieces], pieces, strict=False):
        if not (before and before.word is piece.word and not piece.word.text[before.end : piece.start].strip()):
            runs.append([])
        runs[-1].append(piece)
    return [_rejoin(run, angle) for run in runs]


def _rejoin(run: list[Piece], angle: float) -> Word:
    word = run[0].word
    if run[0].start == 0 and run[-1].end == len(word.text):
        return word
    start, end = min(piece.start for piece in run), max(piece.end for piece in run)
    if (start, end) == (0, len(word.text)):
        return word
    box = geometry.turned(geometry.as_array([geometry.hull(piece.box for piece in run)]), angle)
    return Word(word.text[start:end], tuple(box[0].tolist()))


def _touch(before: Piece, after: Piece) -> bool:
    """Whether two pieces of different words are written without a space."""
    if before.word.text.isascii() and after.word.text.isascii():
        return False
    unspaced = bool(_IS_UNSPACED(before.text[-1])) + bool(_IS_UNSPACED(after.text))
    return unspaced == 2 or (unspaced == 1 and after.box[0] - before.box[2] < 0.4 * (after.box[3] - after.box[1]))


def join_lines(lines: Sequence[str]) -> str:
    """Lines as one text, with a space between them except within Chinese or Japanese."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        text += line if not text or (_IS_UNSPACED(text[-1]) and _IS_UNSPACED(line)) else " " + line
    return text
