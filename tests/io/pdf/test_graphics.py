import numpy as np
import pikepdf
import pytest
from PIL import ImageDraw

import jaxlink
from jaxlink.document.form import Graphics
from tests.io.pdf.making import FONT, document, form_xobject, needs_ocr, parsed, picture, rows, saved, text, with_image

pytestmark = pytest.mark.usefixtures("ocr_forbidden")

RULE = "50 100 m 250 100 l S "
LINE = (50, 200, 250, 200)
FRAME = [(50, 160, 250, 160), LINE, (50, 160, 50, 200), (250, 160, 250, 200)]


def read(tmp_path, file):
    [form] = jaxlink.read(saved(tmp_path, file))
    return form


def drawn(tmp_path, content):
    return read(tmp_path, text("Total", y=270) + content).graphics


def assert_near(found, expected):
    np.testing.assert_allclose(np.reshape(found, (-1, 4)), np.reshape(expected, (-1, 4)), atol=2)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (RULE, [LINE]),
        ("250 100 m 50 100 l S", [LINE]),
        ("50 99.5 200 1 re f", [LINE]),
        ("[3 2] 0 d " + RULE, [LINE]),
        ("".join(f"{x} 99.5 2 1 re f " for x in range(50, 250, 3)), [LINE]),
        (RULE + "50 101 m 250 101 l S", [LINE]),
        ("50 100 m 140 100 l 160 100 m 250 100 l S", [(50, 200, 140, 200), (160, 200, 250, 200)]),
        ("50 100 200 40 re S", FRAME),
        ("50 100 m 250 100 l 250 140 l 50 140 l s", FRAME),
        ("1 g 50 100 200 40 re B", FRAME),
        ("50 100 200 40 re 51 101 198 38 re f*", FRAME),
        ("50 100 200 40 re f 1 g 51 101 198 38 re f", FRAME),
        ("q 50 0 200 300 re W n 0 100 m 400 100 l S Q", [LINE]),
        ("50 100 m 350 100 l S 1 g 250 80 120 40 re f", [LINE]),
        ("50 100 m 900 100 l S", [(50, 200, 400, 200)]),
        ("0.8 g 20 50 300 100 re f 1 G " + RULE, [LINE]),
        (text("_" * 36, 50, 101), [LINE]),
    ],
)
def test_lines(tmp_path, content, expected):
    assert_near(drawn(tmp_path, content).lines, expected)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "1 G " + RULE,
        "50 100 m 250 100 l n",
        "1 g 50 100 200 40 re f",
        RULE + "1 g 20 80 300 40 re f",
        "50 100 m 250 200 l S",
        "50 100 m 100 150 200 150 250 100 c S",
        "50 100 10 10 re S",
        "0.9 g 0 0 400 300 re f",
        text("file_name"),
    ],
)
def test_what_is_no_line_and_no_shade(tmp_path, content):
    assert drawn(tmp_path, content) == Graphics()


@pytest.mark.parametrize("content", ["0.9 g 50 100 200 40 re f", "40 w 50 120 m 250 120 l S"])
def test_shades(tmp_path, content):
    assert drawn(tmp_path, content) == Graphics(shades=((50, 160, 250, 200),))


def test_a_comb_is_one_frame(tmp_path):
    cells = "".join(f"{x} 100 14 16 re S " for x in range(50, 162, 14))
    frame = [(50, 184, 162, 184), (50, 200, 162, 200), (50, 184, 50, 200), (162, 184, 162, 200)]
    assert_near(drawn(tmp_path, cells).lines, frame)


def test_a_line_in_a_form_on_a_turned_and_cropped_page(tmp_path):
    file = document(text("Total") + "1 0 0 1 10 20 cm /X Do", page="/Rotate 90 /CropBox [20 30 400 300]")
    file.pages[0].Resources.XObject = pikepdf.Dictionary(X=form_xobject(file, RULE))
    assert read(tmp_path, file).graphics.lines == ((90, 40, 90, 240),)


@pytest.mark.parametrize(
    ("look", "lines", "shades"),
    [
        ("/MK <</BC [0]>>", FRAME, []),
        ("/MK <</BC [0 0 0] /BG [1 1 1]>> /BS <</S /U>>", [LINE], []),
        ("/MK <</BC [0] /BG [0 0 0 0.1]>> /BS <</W 0>>", [], [(50, 160, 250, 200)]),
        ("/MK <</BC [0]>> /F 2", [], []),
        ("", [], []),
    ],
)
def test_the_border_of_a_field(tmp_path, look, lines, shades):
    file = document(text("Total"), [f"/Subtype /Widget /FT /Tx /Rect [50 100 250 140] {look}"])
    graphics = read(tmp_path, file).graphics
    assert_near(graphics.lines, lines)
    assert_near(graphics.shades, shades)


@pytest.mark.slow
def test_a_map_keeps_its_long_lines(tmp_path):
    strokes = np.random.default_rng(0).uniform((0, 0), (400, 80), (30_000, 2))
    content = "".join(f"{x:.1f} {y:.1f} m {x + 1:.1f} {y + 1:.1f} l S " for x, y in strokes)
    assert drawn(tmp_path, content + RULE).lines == (LINE,)


def test_words_have_their_size_and_weight(tmp_path):
    file = document(text("plain", size=9) + text("struck", y=150, style="2 Tr") + "BT /B 14 Tf 30 99 Td (bold) Tj ET")
    file.pages[0].Resources.Font.B = parsed("<</Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold>>")
    looks = [(word.text, word.size, word.bold) for word in read(tmp_path, file).words]
    assert looks == [("plain", 9, False), ("struck", 10, True), ("bold", 14, True)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (text("120", 82.5) + text("Runner", 100.8) + "100 150 m 100 250 l S", ["120", "Runner"]),
        (text("120", 82.5) + text("45", 100.8) + "100 150 m 100 250 l S", ["120", "45"]),
        (text("120Runner", 82.5) + "100 150 m 100 250 l S", ["120Runner"]),
    ],
)
def test_columns_that_nearly_touch_stay_apart_and_a_word_that_overflows_stays_whole(tmp_path, content, expected):
    assert [word.text for word in read(tmp_path, content).words] == expected


def test_a_tick_box_that_stands_on_a_line_adds_none(tmp_path):
    assert drawn(tmp_path, RULE + "60 100 10 10 re S").lines == (LINE,)


@needs_ocr
def test_a_scan_with_an_ocr_layer_has_the_lines_of_its_picture(tmp_path):
    scan = picture((595, 842), rows())
    ImageDraw.Draw(scan).line((150, 600, 750, 600), "black", 3)
    layer = "".join(text(string, x, 842 - y, "3 Tr", size) for string, x, y, size in rows())
    assert_near(read(tmp_path, with_image(scan, (0, 0, 595, 842), after=layer)).graphics.lines, [LINE])


@pytest.mark.parametrize(("name", "bold"), [("DejaVuSans.ttf", False), ("DejaVuSans-Bold.ttf", True)])
def test_a_font_without_a_telling_name_has_the_weight_of_its_program(tmp_path, name, bold):
    file = document(text("Total"))
    font = parsed("<</Type /Font /Subtype /TrueType /BaseFont /F1 /Encoding /WinAnsiEncoding>>")
    font.FontDescriptor = pikepdf.Dictionary(Flags=32, FontFile2=file.make_stream(FONT.with_name(name).read_bytes()))
    file.pages[0].Resources.Font.F = font
    assert [word.bold for word in read(tmp_path, file).words] == [bold]


@pytest.mark.parametrize("scale", ["0", "0.0000001", "999999999"])
def test_paths_at_an_absurd_scale_stay_on_the_page(tmp_path, scale):
    graphics = drawn(tmp_path, f"{scale} 0 0 {scale} 0 0 cm " * 5 + RULE + "0 0 m 9 0 l S 0 0 9 9 re B")
    assert all(0 <= edge <= 400 for box in graphics.lines + graphics.shades for edge in box)
