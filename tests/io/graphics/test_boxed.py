import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps

from jaxlink.document import geometry
from jaxlink.document.form import Form, Word
from jaxlink.io import ocr
from jaxlink.io.graphics import combs, ticks
from jaxlink.io.graphics.boxed import read_boxed
from tests.io.pdf.making import FONT, needs_ocr

TYPE = ImageFont.truetype(FONT, 26)
BOXES = {"☐": (100, 100, 128, 128), "☒": (100, 170, 128, 198)}


def page():
    image = Image.new("RGB", (700, 500), "white")
    return image, ImageDraw.Draw(image)


def unread(pictures):
    pytest.fail("a comb was seen")


@pytest.mark.parametrize("angle", [0, 1.5, -7, 90, 180, 274])
@pytest.mark.parametrize("paper", [255, 150])
def test_boxes_are_found_however_the_page_lies(angle, paper):
    image, pen = page()
    for box, option in zip(BOXES.values(), ("Order 100", "DOOR 0.00"), strict=True):
        pen.rectangle(box, outline="black", width=2)
        pen.text((140, box[1]), option, "black", TYPE)
    pen.line([(102, 182), (112, 196), (138, 160)], "navy", 3)
    turned = image.rotate(-angle, Image.Resampling.BILINEAR, expand=True, fillcolor="white")

    def place(box):
        moved = geometry.turned(geometry.as_array([box]) - np.tile(image.size, 2) / 2, angle)
        return tuple((moved[0] + np.tile(turned.size, 2) / 2).tolist())

    words = [Word("口", place(BOXES["☐"])), Word("Order", place((140, 100, 215, 130)))]
    words += [Word("VDOOR", place((102, 170, 220, 200)))]
    form = read_boxed(turned.point(lambda level: level * paper // 255), Form(words=words, angle=angle), unread)
    assert sorted(word.text for word in form.words) == ["DOOR", "Order", "☐", "☒"]
    for word in form.words[2:]:
        assert word.box == pytest.approx(place(BOXES[word.text]), abs=5)


@pytest.mark.parametrize("missing", [(0,), (1,), (2,), (3,), (0, 1), (1, 2), (2, 3), (3, 0)])
def test_boxes_are_found_with_sides_missing_and_their_lookalikes_are_not(missing):
    image, pen = page()
    for left, top, right, bottom in BOXES.values():
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        for side in {0, 1, 2, 3} - set(missing):
            pen.line(corners[side : side + 2], "black")
        pen.text((140, top), "Order", "black", TYPE)
    pen.line([(104, 182), (112, 194), (130, 166)], "navy", 3)
    pen.text((100, 260), "L Order  ] Order  Γ Order  ⌐ Order  U Order", "black", TYPE)
    pen.line([(100, 450), (100, 350), (300, 350)], "black")
    words = [Word("Order", (140, top, 215, top + 30)) for top in (100, 170)]
    found = sorted((word.text, word.box) for word in read_boxed(image, Form(words=words), unread).words[2:])
    assert found == [(sign, pytest.approx(box, abs=6)) for sign, box in BOXES.items()]


@pytest.mark.parametrize(
    ("text", "span", "left"),
    [
        ("[]", (100, 120), []),
        ("区", (99, 121), []),
        ("XYes", (102, 165), ["Yes"]),
        ("Yes□No", (65, 150), ["Yes", "No"]),
        ("性别口男口女", (60, 180), ["性别", "男口女"]),
        ("Other", (118, 180), ["Other"]),
        ("Total", (100, 170), ["Total"]),
    ],
)
def test_what_was_read_for_a_box_goes_and_its_option_stays(text, span, left):
    words = ticks.without_readings([Word(text, (span[0], 50, span[1], 70))], 0, geometry.as_array([(100, 50, 120, 70)]))
    assert [word.text for word in words] == left


@pytest.mark.parametrize(
    ("text", "span", "letter"),
    [
        ("DOOR", (80, 160), True),
        ("OTHER", (99, 200), False),
        ("YesONo", (60, 150), False),
        ("是口否", (80, 140), False),
    ],
)
def test_a_box_in_the_midst_of_a_plain_word_is_a_letter(text, span, letter):
    boxes = geometry.as_array([(100, 50, 120, 70)])
    assert ticks.are_letters(boxes, [Word(text, (span[0], 50, span[1], 70))], 0).tolist() == [letter]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(2, 12), st.floats(5, 60), st.floats(0, 0.3), st.randoms())
def test_cells_make_their_rows_in_any_order_and_unit(count, width, gap, random):
    lefts = width * (1 + gap) * np.r_[np.arange(count), np.arange(count) + count + 3]
    cells = np.array([(left, top, left + width, top + width) for top in (0, width) for left in lefts])
    order = np.array(random.sample(range(len(cells)), len(cells)))
    rows = sorted(order[row].tolist() for row in combs.find_rows(cells[order]))
    assert rows == np.arange(len(cells)).reshape(4, count).tolist()


@needs_ocr
@pytest.mark.parametrize("angle", [0, 3])
def test_a_scanned_comb_is_one_value_with_all_its_characters(angle):
    image, pen = page()
    for top, key, value in ((100, "Surname:", "ILLINGER  "), (200, "Number:", "1107118")):
        pen.text((30, top + 8), key, "black", TYPE)
        for index, character in enumerate(value):
            left = 200 + 40 * index
            pen.rectangle((left, top, left + 41, top + 46), outline="black", width=2)
            pen.text((left + 20, top + 23), character, "black", TYPE, "mm")
    form = ocr.recognise(image.rotate(angle, Image.Resampling.BILINEAR, fillcolor="white"))
    assert sorted(word.text for word in form.words) == ["1107118", "ILLINGER", "Number:", "Surname:"]


@needs_ocr
@pytest.mark.parametrize("negative", [False, True])
def test_a_scan_has_its_boxes_and_their_options_whole(negative):
    image, pen = page()
    options = ["Other", "Visa", "Daily", "Yes"]
    for top, option in zip(range(40, 300, 70), options, strict=True):
        pen.rectangle((100, top, 134, top + 34), outline="black", width=2)
        pen.text((139, top + 17), option, "black", TYPE, "lm")
    pen.line([(100, 40), (134, 74), (134, 40), (100, 74)], "black", 2)
    pen.line((40, 340, 660, 340), "black", 2)
    pen.text((100, 380), "[X] Cash    [ ] Card", "black", TYPE)
    form = ocr.recognise(ImageOps.invert(image) if negative else image)
    assert sorted(word.text for word in form.words) == sorted([*options, "Cash", "Card", *"☒☒☐☐☐☐"])
    assert form.graphics.lines == (pytest.approx((40, 341, 661, 341), abs=3),)
