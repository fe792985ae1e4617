"""Setting text on a page, with boxes as a PDF, an OCR engine or an annotation tool would give them."""

import random
import re

from jaxlink import geometry
from jaxlink.datasets.synthetic.wording import Wording
from jaxlink.form import Box, Entity, Form, Link, Word
from jaxlink.pieces import character_width, join_lines

_CONFUSED = dict(zip("O0l1S5eco:.", "0O1l5Sceo;,", strict=True))


class Sheet:
    """Lengths are in ems of the page's body text."""

    def __init__(self, chance: random.Random) -> None:
        self.chance, self.wording = chance, Wording(chance)
        self.entities: list[Entity] = []
        self.links: list[Link] = []
        self.leading = chance.uniform(1.1, 1.5)
        self.monospaced = chance.random() < 0.12
        self.narrowness = chance.uniform(0.85, 1.15)
        self.tight = chance.random() < 0.35
        """Whether boxes hug the ink, as Tesseract's do, or span the line."""
        self.padding = 0.0 if self.tight else chance.uniform(0, 0.2)
        self.wobble = chance.choice((0, 0, 0.03, 0.06))
        self.misreading = chance.choice((0, 0, 0.02))
        self.by_hand = chance.random() < 0.2
        self.unfilled = chance.choice((0, 0.05, 0.15, 0.4))

    def measure(self, text: str, size: float = 1.0) -> float:
        widths = map(character_width, text)
        return size * self.narrowness * sum(max(width, 0.6) if self.monospaced else width for width in widths)

    def wrap(self, text: str, width: float, size: float) -> list[str]:
        lines = []
        for paragraph in text.split("\n"):
            line = ""
            for token in re.findall(r"[ -~]+|." if self.wording.unspaced else r"\S+\s*", paragraph):
                if line and self.measure((line + token).rstrip(), size) > width:
                    lines.append(line.strip())
                    line = ""
                line += token
            lines.append(line.strip())
        return [line for line in lines if line]

    def write(
        self, text: str, label: str, x: float, y: float, width: float, size: float = 1.0, align: float = 0.0
    ) -> Entity:
        """Add an entity, wrapped to a width. `align` is 0 for left, 0.5 for centred and 1 for right."""
        if label == "answer" and self.by_hand:
            x, y = x + self.chance.uniform(0, 0.6) * (1 - 2 * align), y + self.chance.uniform(-0.35, 0.15)
        words, lines = [], self.wrap(self._misread(text), width, size)
        for number, line in enumerate(lines):
            left = x + align * max(width - self.measure(line, size), 0)
            for word in line.split():
                words.append(Word(word, self._box(word, left, y + number * size * self.leading, size)))
                left += self.measure(word + " ", size)
        box = geometry.hull(word.box for word in words)
        self.entities.append(Entity(len(self.entities), join_lines(lines), box, label, tuple(words)))
        return self.entities[-1]

    def answer(
        self, keys: list[Entity], text: str, x: float, y: float, width: float, size: float = 1.0, align: float = 0.0
    ) -> Box:
        """Write the value of some keys, unless it is left unfilled. Gives the room that it takes."""
        if self.chance.random() < self.unfilled:
            return x, y, x + min(width, self.chance.uniform(3, 10)), y + size
        value = self.write(text, "answer", x, y, width, size, align)
        self.links += [Link(key.id, value.id) for key in keys]
        return value.box

    def form(self, source: str) -> Form:
        return Form(tuple(self.entities), tuple(self.links), source=source)

    def _misread(self, text: str) -> str:
        if not self.misreading:
            return text
        return "".join(
            _CONFUSED.get(letter, letter) if self.chance.random() < self.misreading else letter for letter in text
        )

    def _box(self, word: str, left: float, top: float, size: float) -> Box:
        above, below = -self.padding, 1 + self.padding
        if self.tight:
            above = 0.3 if re.fullmatch("[acegmnopqrsuvwxyz.,:-]+", word) else 0.08
            below = 1.02 if re.search("[gjpqy(),/@]", word) else 0.82
        edges = (left + 0.04, top + above * size, left + self.measure(word, size) - 0.04, top + below * size)
        left, top, right, bottom = (round(edge + self.chance.gauss(0, self.wobble), 2) for edge in edges)
        return left, top, right, bottom
