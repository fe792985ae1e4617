"""Tick boxes. A box is the value of its option, and the question over the options is their header."""

from dataclasses import replace
from typing import NamedTuple

from jaxlink.datasets.synthetic.grid import set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import Column, any_style
from jaxlink.document.form import Entity
from jaxlink.document.ticks import TICKED, UNTICKED


class Boxes(NamedTuple):
    """How the boxes of one group look."""

    signs: tuple[str, str]
    """For an empty box and a ticked one. Another engine may give nothing for the first."""
    before: bool
    width: float
    height: float
    gap: float
    apart: float
    """The room between one option and the next."""


def any_boxes(sheet: Sheet) -> Boxes:
    chance = sheet.chance
    height, gap = chance.uniform(0.65, 1.25), chance.uniform(0.15, 0.9)
    width = height * (chance.uniform(1.3, 2.2) if chance.random() < 0.1 else 1)
    apart = gap + chance.choice((0.3, 0.7, chance.uniform(1, 5), chance.uniform(1, 5)))
    return Boxes(_signs(sheet), chance.random() < (0.9 if sheet.wording.unspaced else 0.72), width, height, gap, apart)


def tick(sheet: Sheet, option: Entity, boxes: Boxes, x: float, y: float, ticked: bool) -> None:
    """An option's box, on the line of text that starts at (x, y)."""
    if sign := boxes.signs[ticked]:
        box = (x, y + 0.5 - boxes.height / 2, x + boxes.width, y + 0.5 + boxes.height / 2)
        sheet.link(option, sheet.scrawl(box, sign))


def options(
    sheet: Sheet,
    question: Entity | None,
    texts: list[str],
    boxes: Boxes,
    x: float,
    y: float,
    width: float,
    tab: float = 0,
) -> float:
    """Options that follow each other along the lines, or stand `tab` apart."""
    chance, left, bottom, side = sheet.chance, x, y + 1, boxes.width + boxes.gap
    chosen, several = chance.randrange(len(texts)), chance.random() < 0.2
    skipped, pitch = chance.random() < sheet.unfilled, chance.uniform(0.3, 0.9)
    room = max(min(tab or width, width) - side - 0.5, 2)
    column = min(max(map(sheet.measure, texts)), room) if tab and chance.random() < 0.6 else 0
    for index, text in enumerate(texts):
        if left > x and left + side + min(sheet.measure(text), room) > x + width:
            left, y = x, bottom + pitch
        option = sheet.write(sheet.shortened(text, room), "question", left + side * boxes.before, y, room)
        start = left if boxes.before else max(option.box[2], left + column) + boxes.gap
        ticked = not skipped and (index == chosen or (several and chance.random() < 0.4))
        tick(sheet, option, boxes, start, y, ticked)
        sheet.link(question, option)
        left = left + tab if tab else max(option.box[2], start + boxes.width) + boxes.apart
        bottom = max(bottom, y + 1, option.box[3])
    return bottom + 0.15


def some_options(sheet: Sheet, most: int) -> list[str]:
    if sheet.chance.random() < 0.3:
        return sheet.wording.yes_and_no()
    return list(dict.fromkeys(sheet.wording.option() for _ in range(sheet.chance.randint(2, most))))


def ticked(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Questions with their options beside or beneath them, in a row or in columns."""
    chance, wording, boxes = sheet.chance, sheet.wording, any_boxes(sheet)
    colon, beside, numbered = sheet.colon(0.6), chance.random() < 0.5, chance.random() < 0.3
    across, indent = chance.choice((0, 0, 0, 1, 1, 2, 3)), chance.choice((0, 0, 1.5, 3))
    for number in range(1, chance.choice((2, 2, 3, 4))):
        left, top, question = x + indent, y, None
        if chance.random() < 0.88:
            text = chance.choice((wording.phrase("choices"), wording.key("word")[0], wording.question()))
            text = wording.numbering(number) * numbered + text + colon * (text[-1] not in "?？؟")
            question = sheet.write(text, "header", x, y, width, bold=sheet.bold_keys)
            if beside and question.box[2] < x + width - 18 and question.box[3] < y + 1.6:
                left = question.box[2] + chance.uniform(0.5, 3)
            else:
                top = question.box[3] + chance.uniform(0.3, 0.9)
        room = x + width - left
        tab = across and room / max(1, min(across, int(room / 10))) - 0.01
        y = options(sheet, question, some_options(sheet, 6), boxes, left, top, room, tab) + chance.uniform(0.4, 1.5)
    return y


def declared(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Options that are whole sentences."""
    chance, wording, question = sheet.chance, sheet.wording, None
    if chance.random() < 0.5:
        question = sheet.write(wording.phrase("choices") + wording.colon, "header", x, y, width, bold=sheet.bold_keys)
        y = question.box[3] + chance.uniform(0.3, 1)
    texts = [wording.sentences("sentences", 2) for _ in range(chance.randint(1, 3))]
    return options(sheet, question, texts, any_boxes(sheet)._replace(before=chance.random() < 0.85), x, y, width, width)


def polled(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Questions that are answered yes or no at the right margin, with the two words on every row or only at the top."""
    chance, wording, answers = sheet.chance, sheet.wording, sheet.wording.yes_and_no()
    numbered, count = chance.random() < 0.6, chance.randint(2, 6)
    questions = [wording.numbering(number + 1) * numbered + wording.question() for number in range(count)]
    if chance.random() < 0.4:
        return _tick_matrix(sheet, x, y, width, questions, some_options(sheet, 4) if width > 40 else answers)
    boxes, ruled, pitch = any_boxes(sheet), chance.random() < 0.4, chance.uniform(0.4, 1.2)
    room = sum(sheet.measure(text) + boxes.width + boxes.gap + boxes.apart for text in answers) + 1
    low = chance.random() < 0.5
    for text in questions:
        question = sheet.write(text, "header", x, y, max(width - room - 1, 8), bold=sheet.bold_keys)
        left, top = max(x + width - room, question.box[2] + 1), max(y, question.box[3] - 1) if low else y
        y = max(question.box[3], options(sheet, question, answers, boxes, left, top, room)) + pitch
        if ruled:
            sheet.rule(x, y - pitch / 2, x + width, y - pitch / 2)
    return y


def _tick_matrix(sheet: Sheet, x: float, y: float, width: float, questions: list[str], answers: list[str]) -> float:
    """A table, in which a box belongs to its row's question and to its column's option."""
    chance = sheet.chance
    signs = _signs(sheet) if chance.random() < 0.75 else ("", chance.choice("Xx✓"))
    columns = [Column(weight=max(3, width / 6 - len(answers))), *(Column(text, 0.5, 1) for text in answers)]
    chosen = [chance.randrange(len(answers)) for _ in questions]
    rows = [[text, *(signs[i == at] for i in range(len(answers)))] for text, at in zip(questions, chosen, strict=True)]
    return set_table(sheet, x, y, width, columns, rows, replace(any_style(sheet), stretch=1), row_headers=True).end


def _signs(sheet: Sheet) -> tuple[str, str]:
    if sheet.source != "engine":
        return UNTICKED, TICKED
    return sheet.chance.choice(((UNTICKED, TICKED), (UNTICKED, "☑"), ("□", "☑"), ("□", "■"), ("", "X")))
