"""The smallest runs of text that an entity can start or end with, and how they join up again.

A cut only offers a boundary. The grouping network decides, and tokens that stay together come back as written.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby, islice
from typing import NamedTuple

import numpy as np

from jaxlink.document import geometry, ticks
from jaxlink.document.form import MAX_WORDS, Box, Entity, Id, Word
from jaxlink.errors import JaxlinkError

MAX_TOKENS = 2 * MAX_WORDS

_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0002ffff"
"""Chinese and Japanese, which put no spaces between words."""
_ALONE = _UNSPACED + ticks.MARKS + ticks.EMPTY_BOXES
_LEADER = r"[.·…_](?:[ ]{1,2}[.·…_]){3,}[.·…_]*|_{2,}|\.{4,}|…{2,}|·{3,}"
_MASKED_NUMBER = r"(?:\.{4}[A-Z]*\d{2,6}|\.{12}\d{4})(?![\w]|[.,]\d)"
_IDENTIFIER = r"__(?:[a-z][a-z\d]+(?:_[a-z\d]+)*(?:__)?|[A-Z]+(?:_[A-Z\d]+)+__)(?!\w)[^\s:：_]*[:：]*"
_TOKEN = re.compile(
    rf"""(?<![^\s:：(])(?:{_MASKED_NUMBER}|{_IDENTIFIER})
    | (?P<leader>{_LEADER})
    | (?:[a-zA-Z]+://|mailto:|[A-Z]:\\)[^\s{_ALONE}]*
    | [{_ALONE}][:：]?
    | (?:(?!{_LEADER})[^\s:：{_ALONE}]|(?<=\d)[:：](?=\d))+[:：]*
    | [:：]+""",
    re.VERBOSE,
)
_DOTS = ".·…_"
_LEAST_DOTS = 3
_IS_UNSPACED = re.compile(f"[{_UNSPACED}\uff01-\uff65]").match
_MAY_RUN_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]").search


class Token(NamedTuple):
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


def cut(words: Sequence[Word], angle: float) -> list[Token]:
    """Cut at spaces, after a colon (but not in `10:30` or a URL), and around ideographs and tick boxes.

    The lines to write on (`_____`, `......`, `. . . .`) are not text and give no token. The dots of a masked number
    (`....4242`) and the underscores of an identifier (`__init__`) are text.
    """
    tokens = []
    boxes = geometry.upright(geometry.as_array(word.box for word in words), angle).tolist()
    for word, box in zip(words, boxes, strict=True):
        if word.text.isascii() and word.text.isalnum():  # Most words are plain, and this halves the time.
            tokens.append(Token(word, 0, len(word.text), tuple(box)))
            continue
        spans = [match.span() for match in _TOKEN.finditer(word.text) if not match["leader"]]
        if spans and len(word.text) > 3 and _stands(box) and not _IS_UNSPACED(word.text):
            spans = [(spans[0][0], spans[-1][1])]  # Text that runs up a margin is not cut.
        tokens += [Token(word, *span, part) for span, part in zip(spans, _share(word.text, box, spans), strict=True)]
    return _without_spaced_leaders(tokens)


def _without_spaced_leaders(tokens: list[Token]) -> list[Token]:
    """A spaced leader often comes as a word for each dot, and its first and last may cling to the words beside it."""
    dots = [index for index, token in enumerate(tokens) if token.end - token.start <= 3 and not token.text.strip(_DOTS)]
    if len(dots) < _LEAST_DOTS:
        return tokens
    leaders: list[list[int]] = []
    for index in dots:
        if not (leaders and leaders[-1][-1] == index - 1 and _follows(tokens[index - 1], tokens[index])):
            leaders.append([])
        leaders[-1].append(index)
    dropped = set()
    for leader in (leader for leader in leaders if len(leader) >= _LEAST_DOTS):
        dropped.update(leader)
        for end, beside in ((leader[0], leader[0] - 1), (leader[-1], leader[-1] + 1)):
            if 0 <= beside < len(tokens) and _follows(tokens[end], tokens[beside], 0.6):
                tokens[beside] = _without_dot(tokens[beside], first=beside > end)
    return [token for index, token in enumerate(tokens) if index not in dropped]


def _follows(a: Token, b: Token, heights: float = 2.5) -> bool:
    """Whether two tokens are on one line, with at most so many text heights between them."""
    height = max(a.box[3] - a.box[1], b.box[3] - b.box[1], a.box[2] - a.box[0] if len(a.text) == 1 else 0)
    return abs(a.box[3] - b.box[3]) < 0.5 * height and max(a.box[0] - b.box[2], b.box[0] - a.box[2]) < heights * height


def _without_dot(token: Token, first: bool) -> Token:
    if len(token.text) < 2 or token.text[0 if first else -1] != "." or ".." in token.text:
        return token
    span = (1, len(token.text)) if first else (0, len(token.text) - 1)
    return Token(token.word, token.start + span[0], token.start + span[1], _share(token.text, token.box, [span])[0])


def check_count(words: Sequence[Word]) -> None:
    """Refuse a page whose few runs hold more tokens than a page of words at the limit does."""
    found = (match for word in words for match in _TOKEN.finditer(word.text))
    if sum(len(word.text) for word in words) > MAX_TOKENS and next(islice(found, MAX_TOKENS, None), None):
        raise JaxlinkError(f"a page has over {MAX_TOKENS:,} words and ideographs in its lines, which is the limit")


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


def lines(tokens: Sequence[Token]) -> list[list[int]]:
    """The indices of one entity's tokens, line by line, in the order in which they are read."""
    if len(tokens) == 1:
        return [[0]]
    found = geometry.lines([token.box for token in tokens])
    if not right_to_left("".join([token.text for token in tokens])):
        return found
    # A name in Latin letters keeps the order of its words within a line that runs leftwards.
    latin = [token.text.isascii() and any(map(str.isalpha, token.text)) for token in tokens]
    runs = [[(kept, list(run)) for kept, run in groupby(line, latin.__getitem__)] for line in found]
    return [[index for kept, run in line[::-1] for index in (run if kept else run[::-1])] for line in runs]


def entity(number: Id, tokens: Sequence[Token], angle: float, label: str | None = None, score: float = 1.0) -> Entity:
    """Tokens joined into an entity, with boxes on the page as it lies."""
    ordered = [tokens[index] for line in lines(tokens) for index in line]
    text, words, previous = "", [], None
    for _, group in groupby(ordered, key=lambda token: id(token.word)):
        run = list(group)
        word = _rejoin(run, angle)
        if previous is not None and not _touch(previous, run[0]):
            text += " "
        text, previous = text + word.text, run[-1]
        words.append(word)
    return Entity(number, text, geometry.hull(word.box for word in words), label, tuple(words), score)


def share_out(
    tokens: Sequence[Token], regions: Sequence[Sequence[Box]], angle: float, least: float
) -> dict[int | None, list[Token]]:
    """Each token under the index of the region that covers most of it, or under None if that is `least` or less."""
    owners = np.array([index for index, boxes in enumerate(regions) for _ in boxes], int)
    known = geometry.as_array(box for boxes in regions for box in boxes)
    shared: dict[int | None, list[Token]] = {}
    for token, box in zip(tokens, geometry.turned(geometry.as_array(p.box for p in tokens), angle), strict=True):
        covered = np.bincount(owners, geometry.shared_area(box, known), minlength=1)
        owner = int(covered.argmax()) if covered.max() > least * (box[2:] - box[:2]).prod() else None
        shared.setdefault(owner, []).append(token)
    return shared


def phrases(words: Sequence[Word], angle: float) -> list[list[Token]]:
    """Tokens grouped by rule: those that follow each other closely on a line."""
    tokens, found = cut(words, angle), list[list[Token]]()
    for line in geometry.lines([token.box for token in tokens]):
        end = -np.inf
        for token in (tokens[index] for index in line):
            if token.box[0] - end > token.box[3] - token.box[1]:
                found.append([])
            found[-1].append(token)
            end = max(end, token.box[2])
    return found


def rejoined(tokens: Sequence[Token], angle: float) -> list[Word]:
    """Tokens as words again, as far as they follow each other."""
    runs: list[list[Token]] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not (before and before.word is token.word and not token.word.text[before.end : token.start].strip()):
            runs.append([])
        runs[-1].append(token)
    return [_rejoin(run, angle) for run in runs]


def _rejoin(run: list[Token], angle: float) -> Word:
    word = run[0].word
    if run[0].start == 0 and run[-1].end == len(word.text):
        return word
    start, end = min(token.start for token in run), max(token.end for token in run)
    if (start, end) == (0, len(word.text)):
        return word
    box = geometry.turned(geometry.as_array([geometry.hull(token.box for token in run)]), angle)
    return Word(word.text[start:end], tuple(box[0].tolist()), word.size, word.bold, word.confidence)


def _touch(before: Token, after: Token) -> bool:
    """Whether two tokens of different words are written without a space."""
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
