"""The print of a blank page, grouped into the labels and paragraphs that a person would quote whole."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jaxlink.datasets.filled.space import Space, centre, height, level, levels, nearest, touching, width
from jaxlink.document import geometry, tokens
from jaxlink.document.form import Box, Word
from jaxlink.document.tokens import Token

_NUMBER = re.compile(r"\(?(\d{1,2}\.?[A-Za-z]?|\d{1,2}\.\d{1,2}|[A-Za-z]|[ivx]{2,4})(\.?\(\w\))?[.)]{0,2}")
_COLUMN_LETTER = re.compile(r"\(\w\)")
_SIGNS = frozenset("$►▶◄◀➔→")
_BULLETS = frozenset("•●■▪◼")
_HINT = re.compile(r"\(?([MDY]{1,4}|mm|dd|yyyy|month|day|year|[ /-])+\)?", re.IGNORECASE)
_FIGURE = re.compile(r"[$\d,%—–-]*(\d{3}|\.\d+|%)")
_HEADING = re.compile(r"(Part|PART|Parte|Section|SECTION) [\dIVXA-H]+\b")


@dataclass(frozen=True, eq=False)
class Run:
    """Tokens that follow each other on a line."""

    tokens: tuple[Token, ...]

    @cached_property
    def box(self) -> Box:
        return geometry.hull(token.box for token in self.tokens)

    @cached_property
    def size(self) -> float:
        return height(self.tokens[-1].box)

    @property
    def em(self) -> float:
        return self.tokens[-1].word.size or self.size / 1.2

    @cached_property
    def numbered(self) -> bool:
        """Whether it starts with the number of an item, or with a bullet."""
        first, *rest = self.tokens
        if not _NUMBER.fullmatch(first.text) or not rest:
            return first.text in _BULLETS
        marked = first.text[-1] in ".)" and not rest[0].text.islower()
        stands_out = bool(first.word.bold) and not rest[0].word.bold
        return marked or stands_out or rest[0].box[0] - first.box[2] > 0.45 * self.size

    @property
    def indent(self) -> float:
        """Where its text starts, after any number."""
        text = (token for token in self.tokens if not (token.text in _BULLETS or _NUMBER.fullmatch(token.text)))
        return next(text, self.tokens[0]).box[0] if self.numbered else self.box[0]


@dataclass(frozen=True, eq=False)
class Phrase:
    runs: tuple[Run, ...]
    leads: bool = False
    """Whether a dotted leader follows it."""

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for run in self.runs for token in run.tokens]

    @cached_property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @cached_property
    def box(self) -> Box:
        return geometry.hull(run.box for run in self.runs)

    @property
    def size(self) -> float:
        return self.runs[0].size

    @cached_property
    def is_number(self) -> bool:
        return _is_number(self.tokens)

    @cached_property
    def is_sign(self) -> bool:
        return not any(map(str.isalnum, self.text))

    @cached_property
    def is_hint(self) -> bool:
        """Whether it only says how to write a date."""
        return len(self.text) < 30 and not self.is_sign and bool(_HINT.fullmatch(self.text))

    @cached_property
    def is_wording(self) -> bool:
        """Whether it says enough to be a key."""
        return sum(1 + (not own.isascii()) for own in self.text if own.isalpha()) > 1 and not (
            self.is_number or self.is_hint
        )

    @property
    def is_figure(self) -> bool:
        return bool(_FIGURE.fullmatch(self.text))

    @property
    def is_heading(self) -> bool:
        return bool(_HEADING.match(self.text))


def _is_number(own: Sequence[Token]) -> bool:
    return len(own) < 3 and bool(_NUMBER.fullmatch("".join(token.text for token in own)))


def group(words: Sequence[Word], space: Space) -> list[Phrase]:
    runs = _runs(tokens.cut(words, 0), space)
    boxes = geometry.as_array(run.box for run in runs)
    dots = geometry.as_array(word.box for word in words if word.text == "." or word.text.startswith("...."))
    found: list[list[Run]] = []
    ends: dict[int, list[Run]] = {}
    for index in np.argsort(levels(boxes), kind="stable").tolist():
        run = runs[index]
        rises = level(run.box) - levels(boxes)
        over = touching(boxes, (run.box[0], run.box[1] - run.size, run.box[2], run.box[1])) & (rises > 0.5 * run.size)
        above = nearest(rises + abs(boxes[:, 0] - run.box[0]) / 20, over)
        if above in ends and not _leads(runs[above], dots) and _continues(ends[above], run, space):
            ends[index] = ends.pop(above)
        else:
            ends[index] = []
            found.append(ends[index])
        ends[index].append(run)
    return [Phrase(tuple(own), _leads(own[-1], dots)) for own in found]


def _leads(run: Run, dots: geometry.Boxes) -> bool:
    y = level(run.box)
    return bool(touching(dots, (run.box[2], y, run.box[2] + 2.5 * run.size, y)).any())


def _runs(cut: Sequence[Token], space: Space) -> list[Run]:
    """Most tokens are stored in the order of reading, which leaves few pieces to be joined by their places."""
    pieces: list[list[Token]] = []
    for token in cut:
        if not (pieces and _is_next_word(pieces[-1][-1], token, space)):
            pieces.append([])
        pieces[-1].append(token)
    pieces.sort(key=lambda piece: piece[0].box[0])
    lasts, runs = np.full((len(pieces), 4), -np.inf), list[list[Token]]()
    for piece in pieces:
        first = piece[0].box
        gaps = first[0] - lasts[:, 2]
        before = nearest(gaps, (gaps > -2) & (abs(levels(lasts) - level(first)) < 0.4 * height(first)))
        if before is None or not _is_next_piece(runs[before], piece, space):
            before = len(runs)
            runs.append([])
        runs[before] += piece
        lasts[before] = piece[-1].box
    return [Run(tuple(run)) for run in runs]


def _is_next_word(before: Token, token: Token, space: Space, most: float = 0.55) -> bool:
    size = max(height(before.box), height(token.box))
    gap, y = token.box[0] - before.box[2], level(token.box)
    if abs(level(before.box) - y) > 0.4 * size or not -0.4 * size < gap < most * size:
        return False
    if before.text in _SIGNS or token.text in _SIGNS or size > 2 * min(height(before.box), height(token.box)):
        return False
    if before.text[-1] == ":" and token.text[0].isdigit() and len(token.text) > 3:  # A printed value.
        return False
    if len(before.text) < 6 and before.text.istitle() and token.text.istitle():
        ticks = {space.tick_under(before.box), space.tick_under(token.box)}
        if len(ticks - {None}) == 2:
            return False
    start, end = before.box[2] - 0.5, token.box[0] + 0.5
    return gap < 0.27 * size or not (space.ruled_down(start, end, y) or space.field_within(start, y, end, y))


def _is_next_piece(run: list[Token], piece: list[Token], space: Space) -> bool:
    text, last = piece[0].text, run[-1].text
    worded = any(character.isalpha() for token in piece for character in token.text)
    if ((len(run) == 1 and last in _BULLETS) or _is_number(run)) and worded and not _is_number(piece):
        most = 3.6
    elif _NUMBER.fullmatch(text) and Run(tuple(piece)).numbered and not (last.isalpha() and last.islower()):
        most = 0.3
    elif text[0] == "(" or (len(run) == 2 and _HEADING.match(f"{run[0].text} {last}")):
        most = 1.6
    else:
        most = (
            1.0 if text[0].islower() or (text[0].isdigit() and last.islower() and worded) or last[-1] in ".," else 0.55
        )
    return _is_next_word(run[-1], piece[0], space, most)


def _continues(runs: list[Run], run: Run, space: Space) -> bool:
    """Whether a run is the next line of those above it."""
    last, start = runs[-1], run.tokens[0].text
    soft = start[0].islower() or start[0] == "(" or last.tokens[-1].text[-1] in ",-/&"
    size = max(last.size, run.size)
    if any(_COLUMN_LETTER.fullmatch(own.tokens[0].text) and len(own.tokens) == 1 for own in (last, run)):
        close = level(run.box) - level(last.box) < 1.5 * size and abs(centre(last.box) - centre(run.box)) < 0.4 * size
        return (
            close
            and any(_is_word(token.text) for token in (*last.tokens, *run.tokens))
            and not _parted(last, run, space)
        )
    # The number that ends a sentence may start a line.
    wrapped = (
        len(last.tokens) > 5
        and last.tokens[-1].text.isalpha()
        and runs[0].numbered
        and abs(run.box[0] - runs[0].indent) < 1
    )
    if (run.numbered and not (wrapped and start[0].isdigit())) or level(run.box) - level(last.box) > (
        1.65 if soft else 1.42
    ) * max(last.em, run.em):
        return False
    if any(len(own.tokens) == 1 and not _is_word(own.tokens[0].text) for own in (last, run)) and not (
        len(last.tokens) > 3 and start[-1] in ".)?:" and abs(run.box[0] - last.indent) < 2
    ):
        return False
    if min(last.size, run.size) < (0.65 if soft else 0.87) * size or _parted(last, run, space):
        return False
    centred = abs(centre(last.box) - centre(run.box)) < 0.4 * size and abs(last.box[0] - run.box[0]) > 1
    slack = (3 if soft else 2 if last.numbered else 0.5) * size
    if not (centred or last.box[0] - slack < run.box[0] < last.indent + slack or abs(last.box[2] - run.box[2]) < 1):
        return False
    return soft or not _ends(runs, run, centred, space)


def _is_word(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _NUMBER.fullmatch(text)


def _parted(last: Run, run: Run, space: Space) -> bool:
    """By a line that is no mere underline, by a field within the sentence, or by the start or end of an option."""
    left, right = max(last.box[0], run.box[0]), min(last.box[2], run.box[2])
    top, bottom, middle = level(last.box), level(run.box), (left + right) / 2
    if space.ruled_across(last.box[0] + 2, top, last.box[2] + 3, bottom) and space.ruled_across(
        middle, top, middle, bottom
    ):
        return True
    blank, tick = space.blank_after(last.box), space.tick_before(last.box)
    if blank is not None and space.blanks[blank, 0] < min(last.box[2] + 1.5 * last.size, run.box[2] - 2 * last.size):
        return True
    if tick is not None and run.box[0] < space.ticks[tick, 0] + 1 and len(last.tokens) < 5:
        return True
    return space.tick_before(run.box) not in (None, tick)


def _ends(runs: list[Run], run: Run, centred: bool, space: Space) -> bool:
    """Whether some lines are complete, so that a run below them, which might start a sentence, does."""
    last, first = runs[-1], run.tokens[0]
    room = max(own.box[2] for own in (*runs, run)) - last.box[2]
    if last.tokens[-1].text[-1] == ":" or (room > width(first.box) + last.size and not centred):
        return True
    weights = [{token.word.bold for token in own.tokens} for own in (last, run)]
    if weights[0].isdisjoint(weights[1]) or (
        run.tokens[-1].text[-1] == ":" and len(run.tokens) < 4 and first.text.istitle()
    ):
        return True
    own, other = space.blank_after(last.box), space.blank_after(run.box)
    return (
        own is not None
        and other not in (None, own)
        and abs(space.blanks[own, 0] - space.blanks[other, 0]) < 4 * last.size
    )
