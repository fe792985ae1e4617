"""Pages that are crowded with tick boxes of every style, and with all that looks like one."""

import io
import string
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

from faker.providers.lorem.en_US import Provider
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from benchmarks.tick_boxes import lookalikes, marks
from benchmarks.tick_boxes.marks import Place
from benchmarks.tick_boxes.sheets import Sheet, read_sheets

_SIZE = (612, 792)
_FONT_FILES = ("DejaVuSans.ttf", "DejaVuSansMono.ttf", "DejaVuSerif.ttf", "DejaVuSans-Bold.ttf")
_FONT_FILES += ("LiberationSansNarrow-Bold.ttf", "DejaVuSans-ExtraLight.ttf", "NotoSans-Italic.ttf")
_FONTS = (
    "Helvetica",
    "Helvetica",
    "Helvetica-Bold",
    "Times-Roman",
    "Times-Bold",
    "Times-Italic",
    "Courier",
    "Courier-Bold",
)
_SQUARE_SCRIPTS = {
    "STSong-Light": "口口回日日田目国区囚因四图园团同中品号名是否男女年月人民电话地址ロコ",
    "HYGothic-Medium": "이름미모음마오우명성무금액일품목口日",
}
_ALIKE = ("O", "D", "0", "Q", "o", "X", "8", "B", "00", "OD", "0.00", "NO", "©", "®", "@", "(1)", "[1]", "(a)", "No")
_LETTERS = string.ascii_uppercase.replace("X", "").replace("V", "") + 3 * string.digits + "abcde?$"


@cache
def _fonts() -> list[str]:
    files = [file for name in _FONT_FILES for file in sorted(Path("/usr/share/fonts").rglob(name))[:1]]
    for font in (*map(UnicodeCIDFont, _SQUARE_SCRIPTS), *(TTFont(file.stem, file) for file in files)):
        pdfmetrics.registerFont(font)
    return [*_FONTS, *_SQUARE_SCRIPTS, *(file.stem for file in files)]


@dataclass
class _Band:
    """A few rows in one style. Each of its items is drawn at a left edge and a row's middle, and gives its width."""

    canvas: Canvas
    random: Random
    ticks: list[tuple[Place, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        random = self.random
        self.font, self.size = random.choice(_fonts()), random.choice((7, 8, 8, 9, 9, 10, 10, 11, 12, 14))
        self.side = min(
            max(self.size * random.choice((0.75, 0.85, 1, 1, 1.2, 1.5, 2)) * random.uniform(0.9, 1.1), 6), 22
        )
        self.frame, self.stroke = marks.choose_frame(random), random.choice((0.3, 0.5, 0.5, 0.7, 1, 1, 1.5))
        self.grey, self.shade = random.choice((0, 0, 0, 0, 0.2, 0.45, 0.65)), random.choice([1] * 9 + [0.9, 0.8, 0.55])
        self.ground = random.choice((None, None, None, 1, 1, 0.92))
        self.aspect = random.choice([1] * 7 + [0.85, 1.2, 1.5, 2, 2.3]) if self.frame != "round" else 1
        self.aspect = 1.5 if self.frame == "round" and random.random() < 0.12 else self.aspect
        self.aspect = min(self.aspect, 1.2) if self.side > 15 else self.aspect
        self.pitch = max(self.size * 1.15, self.side + self.stroke + 1) + random.choice((0, 1, 3, 5, 8, 12))
        self.dividers = random.choice(("whole", "whole", "whole", "dashed", "short", "open"))
        self.rows = random.randint(1, 4)
        self.ink = random.choice((0, 0, 0, 0, 0, 0.3))
        if self.shade < 0.6 and random.random() < 0.6:
            self.grey, self.ground, self.ink = random.choice((0, self.shade)), 1, random.choice((0, 1))

    def write(self, text: str, x: float, y: float, size: float, centred: bool = False) -> float:
        self.canvas.setFillGray(0 if centred else self.ink)
        self.canvas.setFont(self.font, size)
        (self.canvas.drawCentredString if centred else self.canvas.drawString)(x, y - 0.35 * size, text)
        return self.canvas.stringWidth(text)

    def text(self) -> str:
        random = self.random
        if self.font in _SQUARE_SCRIPTS:
            return "".join(random.choices(_SQUARE_SCRIPTS[self.font], k=random.randint(1, 5)))
        word = random.choice(Provider.word_list)
        number = str(random.randint(0, 10 ** random.randint(1, 4)))
        return random.choice(
            (number, word, word.title(), word.title(), word.upper(), random.choice(_ALIKE), f"{word}:")
        )

    def words(self, x: float, y: float) -> float:
        return self.write(" ".join(self.text() for _ in range(self.random.randint(1, 3))), x, y, self.size)

    def heading(self, x: float, y: float) -> float:
        return self.write(self.text().upper(), x, y, self.pitch * self.random.uniform(0.9, 1.2))

    def box(self, place: Place, style: str | None = None) -> None:
        marks.draw_frame(self.canvas, place, style or self.frame, self.stroke, self.grey, self.ground)

    def tick(self, x: float, y: float) -> float:
        place = Place(x + self.side * self.aspect / 2, y, self.side * self.aspect, self.side)
        self.box(place)
        self.ticks.append((place, marks.draw_mark(self.canvas, place, self.random, self.frame == "round")))
        return place.width

    def option(self, x: float, y: float) -> float:
        first, second = (self.tick, self.words)[:: self.random.choice((1, 1, -1))]
        width = first(x, y) + self.random.choice((0.3, 2, 3, 4, 6, 10))
        return width + second(x + width, y + self.random.gauss(0, 0.1) * self.size)

    def lone_tick(self, x: float, y: float) -> float:
        return self.tick(x + 6, y) + self.random.uniform(10, 40)

    def lettered(self, x: float, y: float) -> float:
        text = "".join(self.random.choices(_LETTERS, k=1 if self.aspect < 1.4 else 2))
        place = Place(x + self.side * self.aspect / 2, y, self.side * self.aspect, self.side)
        self.box(place)
        self.write(text, place.x, y, self.side * self.random.uniform(0.65, 0.95), True)
        return place.width

    def comb(self, x: float, y: float) -> float:
        random, height = self.random, max(self.side, self.pitch - self.random.uniform(2, 6))
        width, gap = max(height * random.uniform(0.6, 1.15), 8), random.choice((0, 0, 0, 0, 0.12, 0.2, 0.3)) * height
        count = random.randint(4 if gap else 2, 9)
        cells = [Place(x + index * (width + gap) + width / 2, y, width, height) for index in range(count)]
        marks.draw_comb(self.canvas, cells, "apart" if gap else self.dividers, min(self.stroke, 1), self.grey)
        written = cells[: random.choice((0, count, count, random.randint(2, count)))] if height > 10 else []
        self.ticks += marks.fill_cells(self.canvas, [cell for cell in written if random.random() < 0.94], random)
        return count * (width + gap)

    def blank(self, x: float, y: float) -> float:
        width = self.side * self.random.uniform(1.9 if self.side > 16 else 3, 6)
        self.box(Place(x + width / 2, y, width, self.side), "plain")
        return width

    def bullet(self, x: float, y: float) -> float:
        side, random = self.size * self.random.uniform(0.25, 0.42), self.random
        self.canvas.setFillGray(0)
        self.canvas.setLineWidth(0.5)
        self.canvas.roundRect(x, y - side / 2, side, side, random.choice((0, side / 2)), 1, random.random() < 0.6)
        return side + 6 + self.words(x + side + 6, y)

    def drawing(self, x: float, y: float) -> float:
        draw = self.random.choices(list(lookalikes.SHARES), list(lookalikes.SHARES.values()))[0]
        self.canvas.saveState()
        self.canvas.translate(x, y)
        self.canvas.setFont(self.font, self.size)
        width = draw(self.canvas, self.random, min(self.pitch, 24))
        self.canvas.restoreState()
        return width

    def answer(self, x: float, y: float) -> float:
        """A cross or a word on a line, or between brackets."""
        text = self.random.choice(("X", "X", "x", self.text(), self.text(), str(self.random.randint(1, 40))))
        if self.random.random() < 0.15:
            return self.write(f"({text})", x, y, self.size)
        margin, drop = self.random.choice((0, 3, 8, 15)), self.size * self.random.uniform(0.35, 0.6)
        width = self.write(text, x + margin, y, self.size) + 2 * margin
        self.rule(x, y - drop, x + width, y - drop)
        return width

    def stacked(self, x: float, y: float) -> float:
        """Boxes that touch, one to a line."""
        if self.pitch < 2 * self.side + 2:
            return self.option(x, y)
        width = max(self.tick(x, y + side * self.side / 2) for side in (-1, 1)) + 4
        return width + max(self.words(x + width, y + side * self.side / 2) for side in (-1, 1))

    def rule(self, *ends: float) -> None:
        self.canvas.setStrokeGray(min(self.grey, 0.45))
        self.canvas.setLineWidth(min(self.stroke, 1))
        self.canvas.line(*ends)

    def draw_lines(self, top: float) -> None:
        items = (self.words, self.option, self.lone_tick, self.lettered, self.comb, self.blank, self.bullet)
        items += (self.heading, self.drawing, self.answer, self.stacked)
        x, ruled = 10.0, self.random.random() < 0.3
        middles = [top - (row + 0.5) * self.pitch for row in range(self.rows)]
        while x < _SIZE[0] - 40:
            item = self.random.choices(items, (3, 8, 3, 1.5, 2.2, 0.7, 1, 1.2, 5, 1.5, 1.5))[0]
            if self.random.random() < 0.1:
                self.rule(x - self.random.choice((0, 2)), top, x, top - self.rows * self.pitch)
            x += max(item(x, y) for y in middles) + self.random.uniform(0.6, 2) * self.side
        drop = self.random.choice((self.side, self.pitch, -self.side)) / 2
        for y in middles if ruled else ():
            self.rule(0, y - drop, _SIZE[0], y - drop)

    def draw_table(self, top: float) -> None:
        x = 10.0
        while x < _SIZE[0] - 40:
            width, boxed = self.pitch * self.random.choice((0.8, 1, 1, 1.5, 2, 4)), self.random.random() < 0.4
            for y in (top - (row + 0.5) * self.pitch for row in range(self.rows)):
                marks.draw_frame(self.canvas, Place(x + width / 2, y, width, self.pitch), "plain", 0.6, 0, None)
                if boxed and min(width - self.side * self.aspect, self.pitch - self.side) > 2.5:
                    self.tick(x + (width - self.side * self.aspect) / 2, y)
                elif self.random.random() < 0.5:
                    text = self.random.choice([*_LETTERS, *"XXXXXXOO", *map(str, range(10, 40))])
                    self.write(text, x + width / 2, y, self.size, True)
            x += width


def generate(count: int, random: Random) -> list[Sheet]:
    content = io.BytesIO()
    canvas = Canvas(content, _SIZE, pageCompression=0)
    ticks = [_draw_page(canvas, random) for _ in range(count)]
    canvas.save()
    return read_sheets(content.getvalue(), ticks)


def _draw_page(canvas: Canvas, random: Random) -> list[tuple[Place, int]]:
    top, ticks = _SIZE[1] - 10.0, []
    while top > 60:
        band = _Band(canvas, random)
        height = band.rows * band.pitch
        canvas.setFillGray(band.shade)
        canvas.rect(0, top - height - 2, _SIZE[0], height + 4, 0, 1)
        (band.draw_table if band.rows > 1 and random.random() < 0.18 else band.draw_lines)(top)
        ticks += band.ticks
        top -= height + random.uniform(4, 14)
    canvas.showPage()
    return ticks
