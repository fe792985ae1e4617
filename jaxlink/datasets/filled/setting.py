"""Where the words of a value stand in their field."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from jaxlink.datasets.filled.fields import Field
from jaxlink.datasets.filled.space import height, level, width
from jaxlink.document.form import Box, Word
from jaxlink.document.tokens import character_width

LINE = 1.17
"""The height of a word's box, in ems."""
_MONOSPACED = 0.6
_PADDING = 2


class Type(NamedTuple):
    """How one person's values are set."""

    size: float
    bold: bool
    monospaced: bool
    drift: float
    """How far a value may stray from where a viewer would set it, as a share of the room that is left."""

    @classmethod
    def choose(cls, chance: random.Random) -> "Type":
        size = chance.choice((7, 8, 8, 9, 9, 10, 10, 10, 11, 12))
        return cls(size, chance.random() < 0.2, chance.random() < 0.25, chance.choice((0, 0, 0.3, 0.8)))

    def within(self, box: Box) -> "Type":
        return self._replace(size=round(min(self.size, max(height(box) / 1.1, 4)), 1))

    def length(self, text: str) -> float:
        return self.size * (_MONOSPACED * len(text) if self.monospaced else sum(map(character_width, text)))

    def room(self, field: Field) -> int:
        """About how many characters a line of the field holds."""
        return field.length if field.comb else max(int((width(field.box) - _PADDING) / (_MONOSPACED * self.size)), 1)

    def rows(self, box: Box, rules: Sequence[float]) -> list[Box]:
        """The lines of a field, from its top: between the levels at which it is ruled, or as many as fit."""
        ruled = [(box[0], top, box[2], bottom) for top, bottom in pairwise([box[1], *rules, box[3]])]
        ruled = [row for row in ruled if height(row) >= self.size]
        if len(ruled) > 1:
            return ruled
        pitch = 1.03 * LINE * self.size
        count = int((height(box) - _PADDING) / pitch)
        tops = [box[1] + _PADDING + row * pitch for row in range(min(count, 8))]
        return [(box[0], top, box[2], top + pitch) for top in tops] if count > 1 else [box]

    def set(self, text: str, field: Field, rows: Sequence[Box], chance: random.Random) -> list[Word]:
        """As much of a text as the rows hold."""
        if field.comb:
            return self._combed(text, field)
        lines = self._wrapped(text, width(rows[0]) - 2 * _PADDING)[: len(rows)]
        if (
            len(lines) == 1
            and len(rows) < 4
            and rows[0][1] == field.box[1] + _PADDING
            and not field.parts
            and chance.random() < 0.6
        ):
            rows = [field.box]
        spares = [max(width(rows[0]) - 2 * _PADDING - self.length(line), 0) for line in lines]
        across = self.drift * chance.random() * min([*spares, 3 * self.size])
        down, words = self.drift * chance.uniform(-0.5, 1), []
        for line, row, spare in zip(lines, rows, spares, strict=False):
            x = row[0] + _PADDING + field.align * spare + (1 - 2 * field.align) * across
            y = level(row) + down * min(max(height(row) - LINE * self.size, 0) / 2, 3)
            for word in line.split():
                words.append(self._word(word, x, x + self.length(word), y))
                x += self.length(word + " ")
        return words

    def _wrapped(self, text: str, room: float) -> list[str]:
        lines: list[str] = []
        for paragraph in text.splitlines():
            for place, word in enumerate(paragraph.split()):
                if place and self.length(f"{lines[-1]} {word}") <= room:
                    lines[-1] += " " + word
                else:
                    lines.append(word)
        return lines

    def _combed(self, text: str, field: Field) -> list[Word]:
        """A character to a cell. The characters of a word are one word, as the readers give them."""
        cell, words, start = width(field.box) / field.length, [], 0
        margin = max(cell - _MONOSPACED * self.size, 0) / 2
        for word in text.split():
            left, start = field.box[0] + start * cell, start + len(word) + 1
            words.append(self._word(word, left + margin, left + len(word) * cell - margin, level(field.box)))
        return words

    def _word(self, text: str, left: float, right: float, y: float) -> Word:
        half = LINE * self.size / 2
        return Word(
            text, (round(left, 2), round(y - half, 2), round(right, 2), round(y + half, 2)), self.size, self.bold
        )
