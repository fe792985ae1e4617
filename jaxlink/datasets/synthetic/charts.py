"""Charts, whose labels stand in rows and columns and yet are no table."""

from jaxlink.datasets.synthetic.sheet import UNBOUNDED, Sheet


def chart(sheet: Sheet, x: float, y: float, width: float) -> float:
    y = sheet.chance.choice((_upright, _upright, _level))(sheet, x, y, width)
    return _legend(sheet, x, y + 0.5, width) if sheet.chance.random() < 0.5 else y


def _upright(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Bars or points over years, at times with their figures, and with a second scale on the right."""
    chance = sheet.chance
    steps, bars = chance.randint(3, 7), chance.randint(3, max(3, min(12, int(width / 5))))
    unit, pitch, gridded = chance.choice((1, 5, 20, 100)), chance.uniform(1.6, 3), chance.random() < 0.6
    bottom, year, step = y + 0.5 + steps * pitch, chance.randint(1980, 2020), (width - 8) / bars
    mark, twice, told, shaded = chance.choice(("", "", "%", ".0")), *(chance.random() < p for p in (0.25, 0.4, 0.6))
    for index in range(steps + 1):
        level = bottom - index * pitch
        sheet.write(f"{unit * index}{mark}", "other", x, level - 0.4, 3, 0.8, 1)
        if twice:
            sheet.write(str(2 * index), "other", x + width - 3.5, level - 0.4, 3, 0.8)
        if gridded or not index:
            sheet.rule(x + 3.5, level, x + width - 4, level)
    sheet.rule(x + 3.5, y + 0.5, x + 3.5, bottom)
    for index in range(bars):
        left, height = x + 4 + index * step, chance.uniform(0.1, 0.9) * steps
        if shaded:
            sheet.shade((left + step / 5, bottom - height * pitch, left + step * 0.8, bottom))
        if told:
            sheet.write(f"{unit * height:.1f}", "other", left, bottom - height * pitch - 1, step, 0.8, 0.5)
        sheet.write(str(year + index), "other", left, bottom + 0.4, step, 0.8, 0.5)
    return bottom + 1.3


def _level(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Named bars, each with its figure at its end, over a scale."""
    chance, start, reach = sheet.chance, x + width / 3, width * 2 / 3 - 4
    kind, pitch, top = chance.choice(("country", "item", "word")), chance.uniform(1.2, 2.2), y
    for share in sorted((chance.uniform(0.05, 1) for _ in range(chance.randint(3, 8))), reverse=True):
        sheet.write(sheet.fitting(kind, width / 3), "other", x, y, width / 3 - 0.5, 0.8, 1)
        sheet.shade((start, y, start + share * reach, y + 0.9))
        sheet.write(f"{100 * share:.0f}", "other", start + share * reach + 0.4, y, UNBOUNDED, 0.8)
        y += pitch
    sheet.rule(start, top, start, y)
    for index in range(5):
        sheet.write(str(25 * index), "other", start + reach * index / 4 - 0.5, y + 0.3, UNBOUNDED, 0.8)
    return y + 1.2


def _legend(sheet: Sheet, x: float, y: float, width: float) -> float:
    count = sheet.chance.randint(2, 3)
    for _ in range(sheet.chance.choice((1, 1, 2))):
        for left, room in sheet.columns(x + 3, width - 3, [1] * count):
            sheet.shade((left - 1, y, left - 0.3, y + 0.7))
            sheet.write(sheet.fitting("word", room), "other", left, y, UNBOUNDED, 0.8)
        y += 1.2
    return y
