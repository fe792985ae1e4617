"""The wordy parts of questionnaires, whose keys read like prose. Blocks are called as those in `fields` are."""

from dataclasses import replace

from jaxlink.datasets.synthetic.grid import set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import Column, Row, Text, any_style


def _request(sheet: Sheet) -> str:
    """One to three sentences that ask for an answer in the writer's own words, at times after a title."""
    chance, wording = sheet.chance, sheet.wording
    parts = [wording.phrase("requests") if chance.random() < 0.75 else wording.question()]
    for _ in range(chance.choice((0, 0, 1, 1, 2))):
        more = wording.phrase("requests") if chance.random() < 0.5 else wording.sentences("sentences", 1)
        parts.insert(chance.choice((0, len(parts), len(parts))), more)
    if chance.random() < 0.35:
        title = chance.choice((str, str.upper))(wording.key("text", short=True)[0])
        parts.insert(0, title + chance.choice((wording.colon, wording.colon, " -", ".")))
    return wording.space.join(parts)


def _number(sheet: Sheet) -> str:
    return sheet.wording.numbering(sheet.chance.randint(1, 24)).strip() * (sheet.chance.random() < 0.4)


def remarks(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A request over a tall box, or over ruled lines, of which the answer fills the first few."""
    chance, wording = sheet.chance, sheet.wording
    style = chance.choice(("around", "around", "under", "lines", "lines", "level"))
    key = sheet.key(_request(sheet), x + 0.3, y + 0.3, width - 0.6, chance.choice((0.85, 1, 1)), number=_number(sheet))
    size, top = chance.choice((0.8, 0.9, 1, 1, 1.15)), key.box[3] + chance.uniform(0.3, 1.3)
    text = wording.value_case(wording.sentences("remarks", chance.choice((1, 2, 4, 4, 9))))
    pitch, end = chance.uniform(1.3, 2.2) if style == "lines" else sheet.leading * size, top
    if chance.random() >= sheet.unfilled:
        with sheet.leaded(pitch / size):
            left = x + chance.uniform(0.3, 1)
            value = sheet.write(text, "answer", left, top, width - 1.3, size, bold=sheet.bold_values)
        sheet.link(key, value)
        end = value.box[3]
    lines = round((end - top) / pitch) + chance.choice((1, 2, 3, 5, 9))
    bottom = top + lines * pitch
    for line in range(lines) if style == "lines" else ():
        sheet.blank("line", x, top, x + width, top + line * pitch + size)
    if style in ("around", "under"):
        sheet.frame((x, y if style == "around" else top - 0.25, x + width, bottom))
    for level in (y, bottom) if style == "level" else ():
        sheet.rule(x, level, x + width, level)
    return bottom


def enumerated(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A request over numbered lines, each of which takes a value of its own."""
    chance, wording = sheet.chance, sheet.wording
    key = sheet.key(_request(sheet), x, y, width, number=_number(sheet))
    kind, pitch = chance.choice(("item", "item", "name", "company", "word")), chance.uniform(1.5, 2.2) + sheet.slack
    count, y = chance.randint(2, 6), key.box[3] + chance.uniform(0.3, 1) + sheet.slack
    filled = chance.randint(1, count)
    for number in range(1, count + 1):
        left = sheet.write(wording.numbering(number).strip(), "other", x, y, 3).box[2] + chance.uniform(0.8, 1.5)
        if number <= filled:
            sheet.answer([key], sheet.fitting(kind, x + width - left - 1), left, y, x + width - left)
        sheet.blank("line", left, y, x + width, y + 1)
        y += pitch
    return y


def worksheet(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Amounts by item and by person or period. The items are printed at length, and many cells are left empty."""
    chance, wording = sheet.chance, sheet.wording
    heads = [wording.key("money", "name")[0] for _ in range(chance.randint(1, max(1, min(5, int(width / 12)))))]
    filled = [chance.choice((0.9, 0.9, 0.5, 0.1)) if index else 0.85 for index in range(len(heads))]
    corner = chance.choice(("", wording.key("item")[0], f"{wording.heading()}{wording.space}{wording.hint()}"))
    columns = [Column(corner, weight=chance.uniform(1.5, 4))]
    align, numbered, case = chance.choice((0, 1, 1)), chance.random() < 0.75, chance.choice((str, str.upper))
    columns += [Column(text, align, 1) for text in heads]
    rows: list[Row] = []
    for number in range(1, chance.randint(4, 11)):
        stub = chance.choice((wording.stub(), wording.stub(), wording.key("money")[0], wording.words(2, 5).title()))
        stub += f"{wording.space}{wording.hint()}" * (chance.random() < 0.4)
        label = Text(case(wording.numbering(number)) * numbered + stub, hang=chance.choice((0, 1.2)) * numbered)
        rows.append([label, *(wording.figure() * (chance.random() < often) for often in filled)])
    style = replace(any_style(sheet), ruling=chance.choice(("grid", "grid", "grid", "inner", "level")), stretch=1)
    style = replace(style, pad_y=max(style.pad_y, 0.15), level=chance.choice((0, 0.5, 0.5, 1)))
    return set_table(sheet, x, y, width, columns, rows, style, row_headers=True).end
