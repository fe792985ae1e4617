"""The text of a page that is neither key nor value."""

from jaxlink.datasets.synthetic.sheet import Sheet


def prose(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording, size = sheet.chance, sheet.wording, sheet.chance.uniform(0.75, 1)
    align, listed = chance.choice((0, 0, 0, 0.5)), chance.choice((0, 0, 0, 1, 2))
    for number in range(1, chance.choice((2, 2, 2, 3, 4))):
        text = ("", "• ", wording.numbering(number))[listed] + wording.sentences("sentences", chance.choice((1, 2, 5)))
        if chance.random() < 0.15:
            text += f" {wording.heading()}{wording.colon} {wording.sentences('sentences', 4)}"
        y = sheet.write(text, "other", x, y, width, size, align).box[3] + chance.uniform(0.4, 1)
    return y


def letterhead(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording = sheet.chance, sheet.wording
    align = chance.choice((0, 0, 0.5, 1))
    y = sheet.write(wording.value("company"), "other", x, y, width, chance.uniform(1, 2), align).box[3]
    for kind in chance.choice(((), ("address",), ("address", "phone"), ("address", "url"), ("street", "email"))):
        y = sheet.write(wording.value(kind), "other", x, y + 0.3, width, 0.9, align).box[3]
    return y


def title(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording = sheet.chance, sheet.wording
    text = wording.title()
    if chance.random() < 0.25:
        text = chance.choice((wording.phrase("topics") + " ", wording.value("company") + "\n")) + text
    size, align = chance.uniform(1, 2.2), chance.choice((0, 0.5, 0.5, 0.5, 1))
    y = sheet.write(chance.choice((str, str.upper))(text), "header", x, y, width, size, align).box[3]
    if chance.random() < 0.15:
        y = sheet.write(wording.phrase("instructions"), "other", x, y + 0.3, width, 0.9, align).box[3]
    return y


def margins(sheet: Sheet, width: float, bottom: float) -> None:
    """Page and form numbers, a fax machine's line, and the stamps of an archive."""
    chance, wording = sheet.chance, sheet.wording
    if chance.random() < 0.12:
        for place, kind in zip((0, 0.25, 0.55, 0.85), ("date", "company", "phone", "page"), strict=True):
            if chance.random() < 0.8:
                sheet.write(wording.value(kind), "other", place * width, -4, width / 4)
    y = bottom + chance.uniform(0, 15)
    for align in (0, 0.5, 1):
        if chance.random() < 0.22:
            text = wording.value(chance.choice(("page", "page", "code", "code", "url", "date", "company")))
            sheet.write(text, "other", align * width * 2 / 3, y, width / 3, chance.uniform(0.7, 1.1), align)
    if chance.random() < 0.3:
        number, y = str(chance.randrange(10**7, 10**10)), y + chance.uniform(1.5, 4)
        if chance.random() < 0.5:
            sheet.write(number, "other", chance.uniform(0.5, 0.9) * width, y, 99, chance.uniform(1, 2))
        else:
            left, top = width + chance.uniform(0.5, 3), chance.uniform(0.5, 1) * y
            sheet.scrawl((left, top, left + chance.uniform(1, 2), top + chance.uniform(6, 10)), number, "other")
