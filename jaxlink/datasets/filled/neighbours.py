"""The phrases around a field that could be its key, each with what its place alone says for it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from jaxlink.datasets.filled.phrases import Phrase, Run
from jaxlink.datasets.filled.space import Space, centre, height, level, levels, touching, width
from jaxlink.document import geometry
from jaxlink.document.form import Box

Side = Literal["left", "right", "above", "below"]

_MOST_OPTIONS = 8


class Candidate(NamedTuple):
    phrase: Phrase
    side: Side
    score: float
    """About 3 where a key usually stands, and under 2 where it seldom does."""


class Neighbours:
    def __init__(self, phrases: Sequence[Phrase], space: Space) -> None:
        self.space, self.phrases = space, phrases
        self._owners = [phrase for phrase in phrases for _ in phrase.runs]
        self._boxes = geometry.as_array(run.box for phrase in phrases for run in phrase.runs)
        self._levels = levels(self._boxes)
        self._worded = np.array([phrase.is_wording for phrase in self._owners], bool)
        self.size = geometry.unit(self._boxes)
        self._captions = self._captions_under_lines()

    def _captions_under_lines(self) -> set[Phrase]:
        """A caption between two fields looks the same whichever it names. Those with no field below show the habit."""
        self._captions = set()
        boxes = [tuple(box) for box in self.space.blanks.tolist()]
        under = {own.phrase for box in boxes for own in self.below(box)}
        over = {own.phrase for box in boxes for own in self.above(box) if own.score > 2.5} if under else set()
        return under if len(under - over) >= max(2, 0.25 * len(under)) else set()

    def within(self, area: Box) -> list[Phrase]:
        """The phrases with a line whose middle runs through an area."""
        left, top, right, bottom = area
        inside = (
            (self._boxes[:, 0] < right) & (self._boxes[:, 2] > left) & (self._levels > top) & (self._levels < bottom)
        )
        return list(dict.fromkeys(self._owners[index] for index in np.flatnonzero(inside)))

    def around(self, box: Box) -> list[Candidate]:
        """For a text field."""
        found = (*self.left(box), *self.above(box), *self.below(box))
        return [candidate for candidate in found if not candidate.phrase.is_heading]

    def options(self, box: Box) -> list[Candidate]:
        """For a tick box. Its option mostly follows it."""
        after, before = list(self._right(box)), [own for own in self.left(box) if not own.phrase.is_heading]
        if after and before:
            if self._follows_option(box) and self._line_ends_in_box(after[0].phrase):
                return [before[0]._replace(score=4.2)]
            before = [before[0]._replace(score=min(before[0].score - 0.3, 2.5))]
        return [*after, *before, *self._over(box)]

    def _follows_option(self, box: Box) -> bool:
        return any(
            box[0] - own.phrase.box[2] < 1.3 * self.size and own.phrase.text[-1] != "?" for own in self.left(box)
        )

    def _line_ends_in_box(self, option: Phrase) -> bool:
        """Whether boxes and options alternate from here on, until a box is left over."""
        for _ in range(_MOST_OPTIONS):
            y, ticks = level(option.box), self.space.ticks
            following = ticks[touching(ticks, (option.box[2], y, option.box[2] + 1.3 * self.size, y))]
            if not len(following):
                break
            after = next(self._right(tuple(following[0].tolist())), None)
            if after is None:
                return True
            option = after.phrase
        return False

    def left(self, box: Box) -> Iterator[Candidate]:
        """The nearest wording on the field's row. Tax forms repeat its number in a cell beside the field."""
        y, size = level(box), self.size
        row = (self._levels > box[1] - 0.2 * size) & (self._levels < box[3] + 0.2 * size)
        row &= (self._boxes[:, 0] < box[0] - 2) & (self._boxes[:, 2] < min(box[0] + 1.5 * size, box[2]))
        order = np.flatnonzero(row)[np.argsort(-self._boxes[row, 2], kind="stable")].tolist()
        index = next((index for index in order if self._worded[index]), None)
        if index is None:
            return
        phrase = self._owners[index]
        end = max(self._boxes[own, 2] for own in order if self._owners[own] is phrase)
        if self.space.field_within(end, y, box[0], y):
            return
        between = [self._owners[own] for own in order[: order.index(index)]]
        rivals = {self._owners[own] for own in order if self._worded[own] and self._boxes[own, 2] > phrase.box[0]}
        yield Candidate(phrase, "left", self._score_before(phrase, end, between, box, len(rivals) == 1))

    def _score_before(self, phrase: Phrase, end: float, between: list[Phrase], box: Box, alone: bool) -> float:
        size, numbers = self.size, [own.text.strip(".") for own in between if own.is_number]
        ends_lower = level(phrase.runs[-1].box) - box[3]
        if phrase.leads or any(number.endswith(phrase.tokens[0].text.strip(".")) for number in numbers):
            return 4.8 if ends_lower < 0.2 * size else 2.0
        if numbers and len(phrase.runs) > 2:  # The field has a number of its own, and this is another column.
            return 0.0
        gap = (box[0] - end) / size
        score = 3.2 if gap < 3 else 2.95 if gap < 8 else 2.55
        if phrase.text[-1] in ":?":
            score += 2.0 if gap < 3 and len(phrase.tokens) < 7 else 0.8 * (gap < 20)
        frame = 3 * size if any(own.text == "$" for own in between) else 4
        score -= 1.5 * self.space.ruled_down(end, box[0] - frame, level(box))
        return score - 1.2 * (ends_lower > size) - (height(box) > 4 * size + height(phrase.box)) - (not alone)

    def above(self, box: Box) -> Iterator[Candidate]:
        """The wording on the nearest line over the field, or in the top of it."""
        size = self.size
        lowest = box[1] + (min(1.2 * size, height(box) - size) if height(box) > 1.7 * size else 0.15 * size)
        over = touching(self._boxes, (box[0] + 2, box[1] - 6 * size, box[2] - 2, lowest)) & (self._levels < lowest)
        over &= self._worded
        if not over.any():
            return
        y = self._levels[over].max()
        line = list(
            dict.fromkeys(self._owners[index] for index in np.flatnonzero(over & (self._levels > y - 0.5 * size)))
        )
        for phrase in line:
            left, top, right, bottom = phrase.box
            start, end = max(left, box[0]) + 1, min(right, box[2]) - 1
            others = self.space.fields[levels(self.space.fields) < box[1]]
            if touching(others, (start, y + 0.5 * size, end, box[1])).any() or bottom > box[3]:
                continue
            gap = (box[1] - bottom) / size
            score = 3.0 if gap < 1 else 2.4 if gap < 2.5 else 1.6
            aligned = min(
                abs(left - box[0]), abs(phrase.runs[0].indent - box[0]), abs(centre(phrase.box) - centre(box))
            )
            score += 0.4 if aligned < 1.5 * size else -1.2 if left < box[0] - 4 * size else -0.4
            score -= 1.8 * self.space.ruled_across(start, y, end, box[1] - 4) + 0.6 * (len(line) > 1)
            score -= 0.8 * (right > box[2] + 4 * size) + 1.0 * (self.space.tick_before(phrase.runs[0].box) is not None)
            in_cell = self.space.ruled_across(start, top - 0.5 * size, end, top + 0.3 * size)
            score += 0.6 * (in_cell and not self.space.ruled_across(start, y, end, box[1] + 2))
            yield Candidate(phrase, "above", score - 2 * (phrase in self._captions))

    def below(self, box: Box) -> Iterator[Candidate]:
        """Short captions just under the line that the field lies on."""
        size = self.size
        found = self.within((box[0] + 2, box[3] - 0.2 * size, box[2] - 2, box[3] + 1.1 * size))
        for phrase in found:
            first = phrase.runs[0]
            fits = box[0] - size < first.box[0] and phrase.box[2] < box[2] + 2 * size and first.box[1] > level(box)
            plain = not first.numbered and self.space.tick_before(first.box) is None and phrase.text[-1] not in ":?"
            if phrase.is_wording and fits and plain and len(phrase.tokens) < 10:
                score = 2.2 + 0.6 * (phrase.size < 0.95 * size) + 0.7 * (phrase in self._captions)
                yield Candidate(phrase, "below", score - (phrase.text[0] == "(") - 1.5 * (len(found) > 1))

    def with_whole_captions(self) -> "Neighbours":
        """With the spaced words under one line, such as `Number   Street`, as one phrase."""
        phrases = dict.fromkeys(self.phrases)
        for box in self.space.blanks.tolist() if self._captions else ():
            parts = sorted((own.phrase for own in self.below(tuple(box))), key=lambda own: own.box)
            if (
                len(parts) == 2
                and all(own in phrases and len(own.runs) == 1 for own in parts)
                and parts[1].box[0] - parts[0].box[2] < 4 * self.size
            ):
                phrases[Phrase((Run((*parts[0].tokens, *parts[1].tokens)),))] = None
                del phrases[parts[0]], phrases[parts[1]]
        return Neighbours(list(phrases), self.space) if len(phrases) < len(self.phrases) else self

    def _right(self, box: Box) -> Iterator[Candidate]:
        y, size = level(box), self.size
        reach = max(0.6 * size, height(box) / 2)
        found = [
            phrase
            for phrase in self.within((box[2], y - reach, box[2] + 2.5 * size, y + reach))
            if phrase.box[2] > box[2] and phrase.runs[0].box[0] > centre(box) - width(box) / 4 and not phrase.is_sign
        ]
        if found:
            phrase = min(found, key=lambda own: own.box[0] + 2 * abs(level(own.runs[0].box) - y))
            start = phrase.runs[0].box[0]
            if not (self.space.field_within(box[2], y, start, y) or self.space.ruled_down(box[2] + 2, start, y)):
                starts_here = abs(level(phrase.runs[0].box) - y) < 1.2 * size
                yield Candidate(phrase, "right", (4.6 if start - box[2] < 1.3 * size else 3.6) - 2 * (not starts_here))

    def _over(self, box: Box) -> Iterator[Candidate]:
        for phrase in self.within((box[0], box[1] - 1.4 * self.size, box[2], box[1])):
            centred = abs(centre(phrase.box) - centre(box)) < 0.4 * self.size
            if phrase.is_wording and centred and len(phrase.tokens) < 3 and self.space.tick_before(phrase.box) is None:
                yield Candidate(phrase, "above", 3.2)
