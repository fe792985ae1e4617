"""Small scans in any script."""

import shutil
import subprocess

import pytest
from matplotlib import font_manager
from PIL import Image, ImageChops, ImageDraw, ImageFont, features

RUSSIAN = [("Фамилия:", "Соколова"), ("Номер счёта:", "INV-2041"), ("Почта:", "anna@example.com"), ("Сумма:", "-38.25")]
VIETNAMESE = [("Người nhận:", "Nguyễn Thị Hồng"), ("Địa chỉ:", "Hà Nội")]


def font(family):
    """DejaVu Sans comes with matplotlib."""
    try:
        return ImageFont.truetype(font_manager.findfont(family, fallback_to_default=False), 26)
    except ValueError:
        pytest.skip(f"needs the font {family}")


def scan(pairs, family="DejaVu Sans"):
    if not features.check("raqm"):
        pytest.skip("needs Pillow's text shaping, which needs FriBiDi")
    page = Image.new("RGB", (640, 640), "white")
    for row, pair in enumerate(pairs):
        for left, text in zip((40, 300), pair, strict=True):
            typeface = font("DejaVu Sans" if text.isascii() else family)
            ImageDraw.Draw(page).text((left, 60 + 60 * row), text, "black", typeface)
    return page


def needs_tesseract(*packs):
    listed = shutil.which("tesseract") and subprocess.check_output(["tesseract", "--list-langs"], text=True)
    if not set(packs) <= set((listed or "").split()):
        pytest.skip(f"needs Tesseract with {', '.join(packs)}")


def invoice(size=20):
    """A page with pale text, white text on a bar and lone digits in cells, and the ink's box of each of its words."""
    page, words = Image.new("RGB", (1000, 760), "white"), []
    draw = ImageDraw.Draw(page)

    def write(left, top, text, colour="black", scale=1):
        typeface = font("DejaVu Sans").font_variant(size=size * scale)
        for word in text.split():
            draw.text((left, top), word, colour, typeface)
            words.append((word, draw.textbbox((left, top), word, typeface)))
            left += typeface.getlength(word + " ")

    write(60, 20, "INVOICE", "#b0b0b0", 3)
    pairs = "Hirer:|Wendell Achebe|Contract:|EH-55102|Start date:|03/08/2026|Phone:|555-0100|Depot:|Harbour Road|"
    pairs += "Rate:|42.00"
    for n, text in enumerate(pairs.split("|")):
        write((60, 250, 540, 740)[n % 4], 150 + 60 * (n // 4), text)
    draw.rectangle((50, 360, 950, 400), "#203050")
    rows = ["Item|Qty|Amount", "Floor sander|1|150.00", "Dust bag|7|31.50", "Ladder|1|12.75", "Brass hinge|4|10.00"]
    for n, row in enumerate(rows):
        draw.line((50, 400 + 45 * n, 950, 400 + 45 * n), "black")
        for left, text in zip((60, 540, 740), row.split("|"), strict=True):
            write(left, 368 + 44 * n, text, "black" if n else "white")
    for left in (50, 525, 580, 950):
        draw.line((left, 400, left, 580), "black")
    write(60, 690, "Registered number: 0482913", "#aaaaaa")
    return page, words


WATERMARKS = {
    "diagonal": ("DUPLICATE", 140, 30, "#cccccc"),
    "steep": ("DRAFT", 170, 55, "#bbbbbb"),
    "dark": ("CANCELLED", 120, -25, "#888888"),
    "red": ("VOID", 240, 20, "#ff6060"),
    "level": ("COPY", 260, 0, "#d0d0d0"),
    "level and small": ("CONFIDENTIAL", 100, 0, "#c0c8f0"),
    "blurred with the text": ("NOT VALID", 90, 0, "#c0c8f0"),
    "upright": ("SAMPLE", 130, 90, "#cccccc"),
    "thin": ("Not for payment", 70, 35, "#b0b0b0"),
    "outlined": ("SPECIMEN", 140, 30, "white", "#999999"),
    "tiled": ("\n\n\n\n".join(["Copy for review        " * 5] * 9), 26, 35, "#c4c4c4"),
}


def watermarked(page, text, size, angle, colour, outline=None):
    """As if it were printed twice."""
    sheet, typeface = Image.new("RGB", (1600, 1600), "white"), font("DejaVu Sans:bold").font_variant(size=size)
    edge = {"stroke_width": 2, "stroke_fill": outline} if outline else {}
    ImageDraw.Draw(sheet).text((800, 800), text, colour, typeface, "mm", **edge)
    sheet = sheet.rotate(angle, Image.Resampling.BILINEAR, fillcolor="white")
    return ImageChops.multiply(page, sheet.crop((300, 500, 300 + page.width, 500 + page.height)))
