"""Draw `delivery-note.png`, a made-up form, and list the pairs that it holds."""

import json
from pathlib import Path

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

FIELDS = [
    ("Note No:", "DN-20417", 50, 140, 175),
    ("Date:", "2026-03-09", 560, 140, 640),
    ("Supplier:", "Example Valves Ltd", 50, 195, 175),
    ("Time:", "10:30", 560, 195, 640),
    ("Deliver to:", "Unit 4, Quay Street\nDover CT16 2AB", 50, 250, 175),
    ("Gate:", "007", 560, 250, 640),
    ("Order No:", "PO-88213", 50, 335, 175),
    ("Driver:", None, 560, 335, 640),
]
TABLE = [("Item", "Quantity", "Weight"), ("Ball valve", "12", "8.4 kg"), ("Gasket set", "40", "1.2 kg")]
COLUMNS = (60, 420, 660)


def main() -> None:
    page = Image.new("L", (900, 600), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.truetype(findfont("DejaVu Sans"), 21)
    pen.text((50, 45), "DELIVERY NOTE", "black", font.font_variant(size=34))
    for key, value, x, y, value_x in FIELDS:
        pen.text((x, y), key, "black", font)
        pen.text((value_x, y), value or "", "black", font, spacing=8)
    for number, row in enumerate(TABLE):
        pen.line((50, 452 + 46 * number, 850, 452 + 46 * number), "grey")
        for x, cell in zip(COLUMNS, row, strict=True):
            pen.text((x, 417 + 46 * number), cell, "black", font)
    pairs = [(key, value and value.replace("\n", " ")) for key, value, *_ in FIELDS]
    pairs += [(head, row[column]) for column, head in enumerate(TABLE[0]) for row in TABLE[1:]]
    page.save(Path(__file__).with_name("delivery-note.png"), optimize=True)
    Path(__file__).with_name("delivery-note.pairs.json").write_text(json.dumps(pairs) + "\n")


if __name__ == "__main__":
    main()
