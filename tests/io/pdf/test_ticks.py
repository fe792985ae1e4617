import pytest

import jaxlink
from jaxlink.io.pdf import ticks
from tests.io.pdf.making import document, parsed, picture, saved, text, with_image, words
from tests.making import pdf

pytestmark = pytest.mark.usefixtures("ocr_forbidden")

OPTIONS = text("Cash", 120, 201) + text("Card", 120, 171)


def circle(x, y, radius):
    near, far = 0.55 * radius, radius
    turns = [(far, near, near, far, 0, far), (-near, far, -far, near, -far, 0)]
    turns += [tuple(-step for step in turn) for turn in turns]
    curves = (" ".join(str(step + (x, y)[n % 2]) for n, step in enumerate(turn)) + " c" for turn in turns)
    return f"{x + radius} {y} m {' '.join(curves)} "


def four_lines(x, y):
    ends = [(0, 0, 10, 0), (10, 0, 10, 10), (0, 10, 10, 10), (0, 0, 0, 10)]
    return "".join(f"{x + a} {y + b} m {x + c} {y + d} l S " for a, b, c, d in ends)


SQUARES = "100 200 10 10 re S 100 170 10 10 re S "
CROSS = "100 170 m 110 180 l 110 170 m 100 180 l S "
DRAWINGS = {
    "crossed": SQUARES + CROSS,
    "in one path": "100 200 10 10 re 100 170 10 10 re S " + CROSS,
    "of four lines": four_lines(100, 200) + four_lines(100, 170) + CROSS,
    "of two sides": "0.3 w " + "".join(f"100 {y} m 100 {y + 10} l 110 {y + 10} l S " for y in (200, 170)) + CROSS,
    "under a field's ground": f"0.6 w {SQUARES} 1 g 99.8 199.7 10.5 10.6 re f 99.6 169.8 10.6 10.6 re f {CROSS}",
    "typed over": SQUARES + text("X", 101.7, 171.5),
    "ticked beyond its edge": SQUARES + "101 176 m 105 171 l 115 187 l S",
    "filled": "100 200 10 10 re S 100 170 10 10 re B",
    "wide": "92 200 20 10 re S 92 170 20 10 re S 92 170 m 112 180 l 112 170 m 92 180 l S",
    "round": f"{circle(105, 205, 5)} S {circle(105, 175, 5)} S {circle(105, 175, 2.5)} f",
}


def read(tmp_path, file):
    return jaxlink.read(saved(tmp_path, file))[0]


@pytest.mark.parametrize("drawing", DRAWINGS)
@pytest.mark.parametrize("page", ["", "/Rotate 90"])
def test_a_drawn_box_is_a_word_with_its_state(tmp_path, drawing, page):
    form = read(tmp_path, pdf(OPTIONS + DRAWINGS[drawing], page=page))
    boxes = {word.text: word.box for word in form.words}
    assert sorted(word.text for word in form.words) == ["Card", "Cash", "☐", "☒"]
    down = 0 if page else 1
    for option, sign in (("Cash", "☐"), ("Card", "☒")):
        assert sum(boxes[sign][down::2]) / 2 == pytest.approx(sum(boxes[option][down::2]) / 2, abs=2.5)


def test_the_glyphs_of_a_symbol_font_are_boxes_even_against_their_options(tmp_path):
    option = "BT /Z 12 Tf 100 {} Td (o) Tj /F 10 Tf ({}) Tj ET "
    file = document(option.format(200, "Cash") + option.format(170, "Card") + "BT /Z 10 Tf 101 171 Td (4) Tj ET")
    file.pages[0].Resources.Font.Z = parsed("<</Type/Font/Subtype/Type1/BaseFont/ZapfDingbats>>")
    assert sorted(words(tmp_path, file)) == ["Card", "Cash", "☐", "☒"]


@pytest.mark.parametrize(
    "drawing",
    [
        "104 202 4 4 re f 104 172 4 4 re f",
        "100 200 9 9 re f 100 170 9 9 re f",
        f"{circle(105, 204, 2)} S",
        SQUARES + text("7", 102.2, 201.5) + text("B", 101.7, 171.5),
        "".join(f"{x} 100 12 14 re S " for x in range(100, 172, 12)),
        "".join(f"{x} {y} 14 14 re S " for x in range(100, 156, 14) for y in range(60, 116, 14)),
        "100 100 60 12 re S",
        SQUARES + "1 g 99 199 12 12 re f 95 165 20 20 re f",
    ],
    ids=["bullets", "legend", "ring", "numbered", "comb", "table", "blank", "whited out"],
)
def test_other_small_shapes_are_no_boxes(tmp_path, drawing):
    assert not {"☐", "☒"} & set(words(tmp_path, OPTIONS + drawing))


def test_a_button_speaks_for_the_box_under_it_unless_a_cross_is_typed_on_it(tmp_path):
    buttons = [f"/Subtype/Widget/FT/Btn/T({y})/V/Off/Rect[100 {y} 110 {y + 10}]" for y in (200, 170)]
    form = read(tmp_path, pdf(OPTIONS + DRAWINGS["typed over"], buttons))
    assert [entity.text for entity in form.entities] == ["☐"]
    assert sorted(word.text for word in form.words) == ["Card", "Cash", "☒"]


def test_typed_brackets_are_boxes_also_where_the_cross_is_added_later(tmp_path):
    lines = text("[X] Cash  [ ] Card", 100, 200) + text("[   ] Cheque", 100, 170) + text("X", 103.5, 170)
    assert sorted(words(tmp_path, lines)) == ["Card", "Cash", "Cheque", "☐", "☒", "☒"]


def test_the_button_of_a_drop_down_is_no_box(tmp_path):
    button = "186 197 12 12 re S 189 205 m 195 205 l 192 200 l f"
    file = pdf(text("Grade:") + button, ["/Subtype/Widget/FT/Ch/T(a)/Rect[90 196 200 210]"])
    assert words(tmp_path, file) == ["Grade:"]


def test_a_scan_with_a_hidden_text_layer_has_its_boxes_read(tmp_path):
    lines = ["☐ Paid in cash on delivery", "☒ Paid by card in advance"]
    image = picture((595, 842), [(line, 100, 100 + 30 * row, 12) for row, line in enumerate(lines)])
    layer = "".join(
        text(sign, 101, y, "3 Tr", 12) + text(line[2:], 115, y, "3 Tr", 12)
        for sign, line, y in zip("OX", lines, (742, 712), strict=True)
    )
    found = words(tmp_path, with_image(image, (0, 0, 595, 842), after=layer))
    assert sorted(found) == sorted(" ".join(lines).split())


def test_a_page_without_likely_shapes_never_runs_the_network(tmp_path, monkeypatch):
    monkeypatch.setattr(ticks, "detect", lambda pictures: pytest.fail("the network ran"))
    assert words(tmp_path, OPTIONS + "30 150 300 80 re S") == ["Cash", "Card"]


def test_a_box_that_is_drawn_many_times_is_one(tmp_path):
    assert words(tmp_path, OPTIONS + "100 200 10 10 re S " * 3000) == ["Cash", "Card", "☐"]


def comb(value, x=100, y=200, width=16, style="cells"):
    lefts = [x + width * n for n in range(len(value))]
    frames = {
        "cells": "".join(f"{left} {y} {width} 18 re S " for left in lefts),
        "apart": "".join(f"{left + 1.5} {y} {width - 3} 18 re S " for left in lefts),
        "teeth": f"{x} {y} m {lefts[-1] + width} {y} l S "
        + "".join(f"{left} {y} m {left} {y + 5} l S " for left in [*lefts, lefts[-1] + width]),
    }
    return frames[style] + "".join(text(c, left + width / 2 - 3, y + 5) for c, left in zip(value, lefts, strict=True))


@pytest.mark.parametrize("style", ["cells", "apart", "teeth"])
@pytest.mark.parametrize("width", [12, 16, 24])
@pytest.mark.parametrize("page", ["", "/Rotate 270"])
def test_a_comb_is_one_value(tmp_path, style, width, page):
    content = text("Name:", 60, 205) + comb("IDA WILM1  ", width=width, style=style)
    assert words(tmp_path, pdf(content, page=page)) == ["Name:", "IDA WILM1"]


def test_the_digits_of_a_table_stay_apart(tmp_path):
    rows = ["123", "456", "789"]
    table = "".join(comb(row, y=200 - 18 * n, width=20) for n, row in enumerate(rows))
    assert sorted(words(tmp_path, table)) == list("123456789")


def test_cells_that_are_a_field_each_are_one_value(tmp_path):
    field = "/Subtype/Widget/FT/Tx/T({0})/V({1})/Q 1/MK<</BC[0]>>/Rect[{0} 200 {2} 218]"
    fields = [field.format(100 + 16 * n, character, 116 + 16 * n) for n, character in enumerate("90417")]
    form = read(tmp_path, pdf(text("Postcode:", 40, 205), fields))
    assert [entity.text for entity in form.entities] == ["90417"]
