import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import jaxlink
from jaxlink import JaxlinkError
from jaxlink.io import ocr, reading
from tests.making import pdf, texts

KEYS = "BT /F 10 Tf 30 250 Td (Lot No: 007) Tj 0 -25 Td (Supplier:) Tj 0 -25 Td (Grade:) Tj 0 -25 Td (Passed:) Tj ET"
FIELDS = (
    "/Subtype/Widget/FT/Tx/T(a)/V(Caf\xe9 Nord)/Rect[90 221 380 235]",
    "/Subtype/Widget/FT/Ch/Ff 131072/T(b)/Opt[[(1)(Fine)][(2)(Coarse)]]/V(2)/Rect[90 196 200 210]",
    "/Subtype/Widget/FT/Btn/T(c)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[90 173 100 183]",
)


def read(tmp_path, content):
    (tmp_path / "form").write_bytes(content)
    return jaxlink.read(tmp_path / "form")[0]


@pytest.mark.parametrize("page", ["", "/Rotate 90", "/Rotate 180", "/Rotate 270/CropBox[20 100 390 280]"])
def test_text_and_fields_give_pairs_however_the_page_is_turned(tmp_path, bundled, page):
    form = read(tmp_path, pdf(KEYS, FIELDS, page))
    expected = [("Lot No:", "007"), ("Supplier:", "Café Nord"), ("Grade:", "Coarse"), ("Passed:", "☒")]
    assert texts(bundled.predict(form)) == expected


@pytest.mark.parametrize("page", ["", "/Rotate 90", "/Rotate 270/CropBox[20 100 390 280]"])
def test_boxes_lie_where_a_viewer_shows_the_text(tmp_path, page):
    form = read(tmp_path, pdf("BT /F 10 Tf 30 250 Td (Hold) Tj -200 0 Td (outside) Tj ET", page=page))
    shown = reading.picture(form)
    rows, columns = np.nonzero(np.array(shown.convert("L")) < 128)
    ink = np.array([columns.min(), rows.min(), columns.max(), rows.max()]) * form.size[0] / shown.width
    assert [word.box for word in form.words] == [pytest.approx(ink, abs=3.5)]


def test_hidden_fields_and_passwords_are_left_out_and_typed_notes_are_read(tmp_path):
    fields = (
        "/Subtype/Widget/FT/Tx/Ff 8192/T(a)/V(secret)/Rect[90 221 200 235]",
        "/Subtype/Widget/F 2/FT/Tx/T(b)/V(hidden)/Rect[90 196 200 210]",
        "/Subtype/Widget/FT/Btn/T(c)/V/Off/AS/Off/Rect[90 173 100 183]",
        "/Subtype/FreeText/Contents(typed)/DA(/F 10 Tf)/Rect[90 100 200 114]",
    )
    assert [entity.text for entity in read(tmp_path, pdf(KEYS, fields)).entities] == ["☐", "typed"]


def test_a_blank_page_is_empty(tmp_path):
    assert read(tmp_path, pdf("")).words == ()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(KEYS)[:200], "truncated"),
        (
            pdf(KEYS, trailer=f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"),
            "encrypted",
        ),
    ],
    ids=["truncated", "encrypted"],
)
def test_a_pdf_that_cannot_be_opened_is_named(tmp_path, content, cause):
    with pytest.raises(JaxlinkError, match=f"form: the PDF is {cause}"):
        read(tmp_path, content)


def test_a_line_up_the_margin_stays_in_one_token(tmp_path):
    form = read(tmp_path, pdf(f"{KEYS} BT /F 10 Tf 0 1 -1 0 20 180 Tm (For office use) Tj ET"))
    assert "For office use" in [word.text for word in form.words]


def test_the_parts_of_a_number_in_letter_cells_are_one_value(tmp_path):
    comb = "/Subtype/Widget/FT/Tx/Ff 16777216/MaxLen 3/T({0})/V({0})/Rect[{1} 221 {2} 239]"
    fields = [comb.format(text, left, left + 42) for text, left in (("456", 146), ("123", 90), ("789", 300))]
    assert [entity.text for entity in read(tmp_path, pdf(KEYS, fields)).entities] == ["123 456", "789"]


def run(script, path):
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_threads_read_and_draw_at_once(tmp_path):
    (tmp_path / "form").write_bytes(pdf(KEYS, FIELDS))
    script = """
import gc, sys, jaxlink
from concurrent.futures import ThreadPoolExecutor
from jaxlink.io import reading
def job(_):
    (form,) = jaxlink.read(sys.argv[1])
    return form, hash(reading.picture(form).tobytes())
sys.setswitchinterval(1e-5), gc.set_threshold(20)
with ThreadPoolExecutor(8) as pool:
    print(len(set(pool.map(job, range(200)))))
"""
    assert run(script, tmp_path / "form") == "1\n"


def test_the_lock_is_free_during_ocr(tmp_path, monkeypatch):
    (tmp_path / "form").write_bytes(pdf(KEYS))

    def recognise(image, languages):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(jaxlink.read, tmp_path / "form").result(timeout=10)[0]

    monkeypatch.setattr(ocr, "recognise", recognise)
    assert jaxlink.read(tmp_path / "form", scan=True)[0].words


@pytest.mark.slow
def test_a_plain_page_does_not_load_the_object_tree(tmp_path):
    (tmp_path / "form").write_bytes(pdf(KEYS))
    script = "import sys, jaxlink; jaxlink.read(sys.argv[1]); print('pikepdf' in sys.modules)"
    assert run(script, tmp_path / "form") == "False\n"


@pytest.mark.parametrize("flags", [32, 34])
def test_boxes_do_not_depend_on_what_was_drawn_before(tmp_path, flags):
    def in_missing_font(width):
        font = f"/Missing/FirstChar 65/Widths[{width} {width + 9}]/FontDescriptor<</Flags {flags}>>"
        return pdf("BT /F 10 Tf 30 250 Td (AB) Tj ET").replace(b"/Helvetica", font.encode())

    boxes = set()
    for width in (300, 1000):
        reading.picture(read(tmp_path, in_missing_font(width)))
        boxes.add(read(tmp_path, in_missing_font(500)).words[0].box)
    assert len(boxes) == 1
