"""Setting text on a page, with boxes as a PDF, an OCR engine or an annotation tool would give them."""

import random
import re
from dataclasses import replace
from itertools import accumulate, pairwise

from jaxlink.datasets.synthetic.wording import Wording
from jaxlink.document import geometry
from jaxlink.document.form import Box, Entity, Form, Graphics, Link, Segment, Table, Word
from jaxlink.document.tokens import character_width, join_lines, right_to_left

_CONFUSED = dict(zip("O0l1S5eco:.Bhmu", "0O1l5Sceo;,8bnv", strict=True)) | {" ": "", "i": "", ",": "."}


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
        self.tight = chance.random() < 0.35
        """Whether boxes hug the ink, as Tesseract's do, or span the line."""
        self.padding = 0.0 if self.tight else chance.uniform(0, 0.2)
        self.wobble = chance.choice((0, 0.03, 0.06, 0.1))
        self.misreading = chance.choice((0, 0, 0.02, 0.06))
        self.split_at_marks = chance.random() < 0.2
        """Whether a word ends after each stop, slash or hyphen, as some annotation tools have it."""
        self.drift = chance.choice((0, 0, 0.2, 0.45))
        """How far values stray from their line, as when they are typed or written on a printed form."""
        self.lift = chance.uniform(-1, 0.4) * self.drift
        self.value_size = chance.uniform(0.9, 1.45) if self.drift else 1
        self.unfilled = chance.choice((0, 0.05, 0.15, 0.3, 0.6))
        self.headers_beside, self.header_align = chance.random() < 0.2, chance.choice((0, 0, 0.5))

    def measure(self, text: str, size: float = 1.0) -> float:
        widths = map(character_width, text)
        return size * self.narrowness * sum((max(width, 0.6) for width in widths) if self.monospaced else widths)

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

    def height(self, text: str, width: float, size: float = 1.0) -> float:
        """From the top of a wrapped text's first line to the bottom of its last."""
        return size * (1 + self.leading * max(len(self.wrap(text, width, size)) - 1, 0))

    def wrap(self, text: str, width: float, size: float, indent: float = 0.0) -> list[str]:
        lines = []
        for paragraph in text.split("\n"):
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
    ) -> Entity:
        """Add an entity, wrapped to a width. `align` is 0 for left, 0.5 for centred and 1 for right."""
        words, lines = [], [self._misread(line) for line in self.wrap(text, width, size, indent)]
        for number, line in enumerate(lines):
            left = x + indent * (not number) + (align and align * max(width - self.measure(line, size), 0))
            for word in re.findall(r"[^\s./-]*[./-]\s*|[^\s./-]+\s*" if self.split_at_marks else r"\S+\s*", line):
                box = self._box(word.strip(), left, y + number * size * self.leading, size)
                words.append(Word(word.strip(), box, size, bold))
                left += self.measure(word, size)
        box = geometry.hull(word.box for word in words)
        self.entities.append(Entity(len(self.entities), join_lines(lines), box, label, tuple(words)))
        return self.entities[-1]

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
        """Add what is not set in lines: a signature or a stamp."""
        self.entities.append(Entity(len(self.entities), text, box, label, (Word(text, box),)))
        return self.entities[-1]

    def answer(
        self, keys: list[Entity], text: str, x: float, y: float, width: float, align: float = 0, indent: float = 0
    ) -> Box:
        """Write the value of some keys, unless it is left unfilled. Gives the room that it takes."""
        if self.chance.random() < self.unfilled:
            return x, y, x + min(width, self.chance.uniform(3, 10)), y + 1
        x += self.chance.uniform(0, 1.5 * self.drift) * (1 - 2 * align)
        y += self.lift + self.chance.uniform(-0.5, 0.5) * self.drift
        size = self.value_size if len(text) < 25 else 1
        value = self.write(self.wording.value_case(text), "answer", x, y - (size - 1) / 2, width, size, align, indent)
        self.links += [Link(key.id, value.id) for key in keys]
        return value.box

    def form(self, source: str) -> Form:
        entities = self.entities
        if right_to_left("".join(entity.text for entity in entities)):
            edge = max(entity.box[2] for entity in entities)
            entities = [_mirrored(entity, edge) for entity in entities]
        graphics = Graphics(tuple(self.lines), tuple(self.shades))
        return Form(tuple(entities), tuple(self.links), source=source, graphics=graphics, tables=tuple(self.tables))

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
        if self.tight:
            above = 0.3 if re.fullmatch("[acegmnopqrsuvwxyz.,:-]+", word) else 0.08
            below = 1.02 if re.search("[gjpqy(),/@]", word) else 0.82
        edges = (left + 0.04, top + above * size, left + self.measure(word, size) - 0.04, top + below * size)
        left, top, right, bottom = (round(edge + self.chance.gauss(0, self.wobble), 2) for edge in edges)
        return left, top, right, bottom


def _mirrored(entity: Entity, edge: float) -> Entity:
    def flip(box: Box) -> Box:
        return edge - box[2], box[1], edge - box[0], box[3]

    return replace(entity, box=flip(entity.box), words=tuple(Word(w.text, flip(w.box)) for w in entity.words))
