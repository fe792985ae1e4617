"""Setting text on a page, with boxes as a PDF, an OCR engine or an annotation tool would give them."""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

from jaxlink.datasets.synthetic import sources
from jaxlink.datasets.synthetic.wording import Wording
from jaxlink.document import geometry, ticks
from jaxlink.document.form import Box, Entity, Form, Graphics, Link, Segment, Table, Word
from jaxlink.document.tokens import character_width, join_lines, right_to_left

UNBOUNDED = 99
"""The width given for a text that is known to fit on its line."""
_CONFUSED = dict(zip("O0l1S5eco:.Bhmu", "0O1l5Sceo;,8bnv", strict=True)) | {" ": "", "i": "", ",": "."}
_WIDE_SPACE = "\u3000"
_WORDS = re.compile(r"\S+\s*")
_WORDS_TO_MARKS = re.compile(r"[^\s./-]*[./-]\s*|[^\s./-]+\s*")
_CHARACTERS = re.compile(r"[!-~]+\s*|\S\s*")


class Sheet:
    """Lengths are in ems of the page's body text."""

    def __init__(self, chance: random.Random, wording: Wording) -> None:
        self.chance, self.wording = chance, wording
        self.entities: list[Entity] = []
        self.links: list[Link] = []
        self.tables: list[Table] = []
        self.lines: list[Segment] = []
        self.shades: list[Box] = []
        self.leading = chance.uniform(1.05, 1.5)
        self.monospaced = chance.random() < 0.2
        self.narrowness = chance.uniform(0.8, 1.2)
        self.source = chance.choices(list(sources.SHARES), list(sources.SHARES.values()))[0]
        exact, foreign = self.source == "pdf", self.source == "engine"
        self.tight = chance.random() < (0.5 if foreign else 0.15)
        """Whether boxes hug the ink, as Tesseract's do, or span the line."""
        self.padding = 0.0 if self.tight else min(chance.uniform(0, 0.2), (self.leading - 1) / 2 + 0.08 * (not exact))
        self.wobble = 0.0 if exact else chance.choice((0.02, 0.03, 0.06, 0.1))
        self.misreading = 0.0 if exact else chance.choice((0, 0.02, 0.06) if foreign else (0, 0.005, 0.02, 0.04))
        self.rated = self.source == "scan" or (foreign and chance.random() < 0.4)
        """Whether words come with a confidence."""
        self.fillable = False
        """Whether values are in a PDF's form fields, which do not tell their type."""
        self.by_character = wording.unspaced and chance.random() < (0.9 if foreign else 0.55)
        """Whether each Chinese or Japanese character is a word."""
        self.split_at_marks = foreign and chance.random() < 0.45
        """Whether a word ends after each stop, slash or hyphen, as some annotation tools have it."""
        self.drift = chance.choice((0, 0, 0, 0.15) if exact else (0, 0, 0.2, 0.45))
        """How far values stray from their line, as when they are typed or written on a printed form."""
        self.lift = chance.uniform(-1, 0.4) * self.drift
        self.value_size = chance.uniform(0.9, 1.45) if self.drift else 1
        self.slack = 1.2 * self.drift + max(self.value_size - 1, 0) / 2 + self.padding
        """The room between rows that straying values need."""
        self.loose = chance.choice((0, 1, 2.2)) if self.drift else chance.choice((0,) * 9 + (1,))
        """The most that is added to a space within a value, as in handwriting."""
        self.unfilled = chance.choice((0, 0.05, 0.15, 0.3, 0.6))
        self.headers_beside, self.header_align = chance.random() < 0.2, chance.choice((0, 0, 0.5))
        self.bold_keys, self.bold_headers = chance.random() < 0.35, chance.random() < 0.75
        self.bold_values = chance.random() < (0.06 if self.bold_keys else 0.2)
        self.blanks = chance.choices(("none", "line", "frame", "shade"), (4, 4.5, 1.2, 0.5))[0]
        """How most of the places to write in are drawn."""

    @contextmanager
    def leaded(self, leading: float) -> Iterator[None]:
        """Set some text with another distance between its lines."""
        usual, self.leading = self.leading, leading
        yield
        self.leading = usual

    def measure(self, text: str, size: float = 1.0) -> float:
        return size * self.narrowness * _advance(text, self.monospaced)

    def clip(self, text: str, width: float, size: float = 1.0) -> str:
        """As much of a text as fits on one line."""
        return self.wrap(self.shortened(text, width / size), width, size)[0]

    def fitting(self, kind: str, width: float) -> str:
        """A value for one line. It is drawn again before it is cut, since a value that is cut short teaches to cut."""
        for attempt in range(4):
            text = self.wording.value_case(self.wording.value("day" if attempt and kind == "date" else kind))
            if self.measure(text) <= width:
                break
        return self.clip(text, width)

    def colon(self, chance: float) -> str:
        return self.wording.colon if self.chance.random() < chance else ""

    def close(self, colon: str) -> float:
        """The gap before a value that follows its key: a space or more, or none after a colon or an ideograph."""
        touches = self.chance.random() < (0.7 if self.wording.unspaced else 0.15 if colon else 0)
        return 0 if touches else self.chance.choice((0.3, 0.3, 0.6, self.chance.uniform(0.6, 3)))

    def columns(self, x: float, width: float, weights: list[float]) -> list[tuple[float, float]]:
        """The left edge and the usable width of each column."""
        edges = [x + width * edge / sum(weights) for edge in (0, *accumulate(weights))]
        gutter = self.chance.uniform(0.8, 2)
        return [(left, max(right - left - gutter, 2)) for left, right in pairwise(edges)]

    def extent(self, text: str) -> tuple[float, float]:
        """The least width at which no word of a text sticks out, and the width at which it does not wrap."""
        pieces = (piece.strip() for piece in self._pieces(text))
        return max(map(self.measure, pieces), default=0), max(map(self.measure, text.split("\n")))

    def height(self, text: str, width: float, size: float = 1.0, indent: float = 0.0) -> float:
        """From the top of a wrapped text's first line to the bottom of its last."""
        return size * (1 + self.leading * max(len(self.wrap(text, width, size, indent)) - 1, 0))

    def wrap(self, text: str, width: float, size: float, indent: float = 0.0) -> list[str]:
        lines = []
        for paragraph in text.split("\n"):
            if len(paragraph) < 60 and indent + self.measure(paragraph, size) <= width:
                lines.append(paragraph.strip())
                continue
            line, used = "", indent
            for token in self._pieces(paragraph):
                advance = self.measure(token, size)
                if line and used + advance - self.measure(" ", size) * token.endswith(" ") > width:
                    lines.append(line.strip())
                    line, used = "", 0
                line, used = line + token, used + advance
            lines.append(line.strip())
        return [line for line in lines if line]

    def write(
        self,
        text: str,
        label: str,
        x: float,
        y: float,
        width: float,
        size: float = 1,
        align: float = 0,
        indent: float = 0,
        bold: bool = False,
        loose: float = 0,
    ) -> Entity:
        """Add an entity, wrapped to a width. `align` is 0 for left, 0.5 for centred and 1 for right.

        Each space is widened by up to `loose`, as far as its line has room.
        """
        pattern = _CHARACTERS if self.by_character else _WORDS_TO_MARKS if self.split_at_marks else _WORDS
        typed = self.source == "pdf" and not (self.fillable and label == "answer")
        words, lines = [], []
        for number, printed in enumerate(self.wrap(text, width, size, indent)):
            line, top = self._misread(printed), y + number * size * self.leading
            left, spaces = x + indent * (not number), line.count(" ")
            spare = max(x + width - left - self.measure(line, size), 0) if align or loose else 0
            widening = min(loose, spare / spaces) if spaces else 0
            left += align * (spare - widening * spaces)
            for spaced in pattern.findall(line):
                word = spaced.strip()
                box = self._box(word, left, top, size)
                words.append(Word(word, box, size, bold) if typed else self._read(word, box, word in printed))
                left += self.measure(spaced, size)
                if widening and spaced.endswith(" "):
                    left += widening * self.chance.uniform(0.2, 1)
            lines.append(line.replace(_WIDE_SPACE, ""))
        box = geometry.hull(word.box for word in words) if len(words) > 1 else words[0].box
        self.entities.append(Entity(len(self.entities), join_lines(lines), box, label, tuple(words)))
        return self.entities[-1]

    def key(
        self, text: str, x: float, y: float, width: float, size: float = 1, align: float = 0, number: str = ""
    ) -> Entity:
        """Add a question in the page's type for keys."""
        if number:
            return self.numbered(number, text, "question", x, y, width, size, self.bold_keys)
        return self.write(self.shortened(text, width / size), "question", x, y, width, size, align, 0, self.bold_keys)

    def numbered(
        self, number: str, text: str, label: str, x: float, y: float, width: float, size: float = 1, bold: bool = False
    ) -> Entity:
        """Add an entity whose number or bullet hangs to the left of its lines."""
        indent = max(self.measure(number, size) + 0.5, min(size * (2 * self.leading - 0.9), width / 6))
        self.write(number, label, x, y, width, size, bold=bold or self.bold_headers)
        self.write(self.shortened(text, (width - indent) / size), label, x + indent, y, width - indent, size, bold=bold)
        return self.join_last()

    def link(self, parent: Entity | None, child: Entity) -> None:
        if parent:
            self.links.append(Link(parent.id, child.id))

    def adopt(self, header: Entity, first: int) -> None:
        """Make a header the parent of the keys that have none, from the entity of that index on."""
        placed = {link.child for link in self.links}
        keys = (entity for entity in self.entities[first:] if entity.label == "question" and entity.id not in placed)
        self.links += [Link(header.id, key.id) for key in keys]

    def blank(self, style: str, left: float, top: float, right: float, bottom: float) -> None:
        """Draw the place for a value whose text would fill a box: a `line`, a `frame`, a `shade` or `none`."""
        if style == "line":
            self.rule(left - 0.2, bottom + 0.1, right, bottom + 0.1)
        elif style != "none":
            (self.frame if style == "frame" else self.shade)((left - 0.2, top - 0.2, right + 0.2, bottom + 0.2))

    def blank_style(self) -> str:
        return self.blanks if self.chance.random() < 0.8 else self.chance.choice(("none", "line"))

    def join_last(self) -> Entity:
        """Make one entity of the last two, as for a value whose lines differ in their type."""
        second, first = self.entities.pop(), self.entities.pop()
        text, box = join_lines([first.text, second.text]), geometry.hull([first.box, second.box])
        self.entities.append(replace(first, text=text, box=box, words=first.words + second.words))
        return self.entities[-1]

    def rule(self, x0: float, y0: float, x1: float, y1: float) -> None:
        self.lines.append((x0, y0, x1, y1))

    def frame(self, box: Box) -> None:
        left, top, right, bottom = box
        self.lines += [(left, y, right, y) for y in (top, bottom)] + [(x, top, x, bottom) for x in (left, right)]

    def shade(self, box: Box) -> None:
        self.shades.append(box)

    def issued_by(self, entity: Entity) -> None:
        """Note that an entity's first line names the document's issuer."""
        self.entities[int(entity.id)] = replace(entity, issuer=1.0)

    def scrawl(self, box: Box, text: str = "", label: str = "answer") -> Entity:
        """Add what is not set in lines: a signature, a stamp or a tick box."""
        self.entities.append(Entity(len(self.entities), text, box, label, (Word(text, box),)))
        return self.entities[-1]

    def answer(
        self, keys: list[Entity], text: str, x: float, y: float, width: float, align: float = 0, indent: float = 0
    ) -> Box:
        """Write the value of some keys, unless it is left unfilled. Gives the room that it takes."""
        if self.chance.random() < self.unfilled:
            return x, y, x + min(width, self.chance.uniform(3, 10)), y + 1
        text, shift = self.wording.value_case(text), min(self.chance.uniform(0, 1.5 * self.drift), width / 10)
        x, width = x + shift * (align < 1), width - shift
        y += self.lift + self.chance.uniform(-0.5, 0.5) * self.drift
        size = self.value_size if len(text) < 25 and self.measure(text, self.value_size) < width - indent else 1
        text = self.shortened(text, width / size)
        top, loose = y - (size - 1) / 2, self.loose * (width < UNBOUNDED)
        value = self.write(text, "answer", x, top, width, size, align, indent, self.bold_values, loose)
        self.links += [Link(key.id, value.id) for key in keys]
        return value.box

    def form(self, source: str) -> Form:
        graphics, tables = Graphics(tuple(self.lines), tuple(self.shades)), tuple(self.tables)
        form = Form(tuple(self.entities), tuple(self.links), source=source, graphics=graphics, tables=tables)
        if right_to_left("".join(entity.text for entity in self.entities)):
            form = sources.mirrored(form)
        return sources.as_read(form, self.source, self.chance)

    def shortened(self, text: str, width: float) -> str:
        """Without the ends of the words that are too long for a line."""
        if self.measure(text) <= width:
            return text

        def cut(match: re.Match[str]) -> str:
            word = match[0]
            while len(word) > 1 and self.measure(word) > width:
                word = word[:-1]
            return word

        return re.sub(r"[!-~]{4,}" if self.wording.unspaced else r"\S{4,}", cut, text)

    def _read(self, text: str, box: Box, right: bool) -> Word:
        if not self.rated:
            return Word(text, box)
        doubt = self.chance.random() ** (20 if right else 1.5)
        return Word(text, box, confidence=round(0.998 - doubt * (0.2 if right else 0.8), 3))

    def _pieces(self, text: str) -> list[str]:
        """The parts between which a line may break."""
        return re.findall(r"[!-~]+ *|. *" if self.wording.unspaced else r"\S+\s*", text)

    def _misread(self, text: str) -> str:
        if not self.misreading:
            return text
        wrong = (self.chance.random() < self.misreading for _ in text)
        return "".join(_CONFUSED.get(c, c) if bad else c for c, bad in zip(text, wrong, strict=True)).strip() or text

    def _box(self, word: str, left: float, top: float, size: float) -> Box:
        above, below = -self.padding, 1 + self.padding
        if ticks.is_tick_box(word):
            return left, top + 0.1 * size, left + 0.8 * size, top + 0.9 * size
        if self.tight and not word.isascii() and self.wording.unspaced:
            above, below = 0.05, 0.95
        elif self.tight:
            above = 0.3 if re.fullmatch("[acegmnopqrsuvwxyz.,:-]+", word) else 0.08
            below = 1.02 if re.search("[gjpqy(),/@]", word) else 0.82
        edges = (left + 0.04, top + above * size, left + self.measure(word, size) - 0.04, top + below * size)
        if not self.wobble:
            return edges
        # A uniform draw costs a third of a normal one; this range has the same deviation.
        draw, span = self.chance.random, 3.4 * self.wobble * size
        left, top, right, bottom = [edge + span * (draw() - 0.5) for edge in edges]
        return left, top, right, bottom


@lru_cache(maxsize=1 << 14)
def _advance(text: str, monospaced: bool) -> float:
    widths = map(character_width, text)
    return sum((max(width, 0.6) for width in widths) if monospaced else widths)
