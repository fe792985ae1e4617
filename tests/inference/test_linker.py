"""The bundled model, as a library user calls it."""

import math
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import jaxlink
from jaxlink import Entity, Form, JaxlinkError, Linker, Word
from jaxlink.datasets import catalogue
from jaxlink.document import geometry
from jaxlink.document.form import Graphics
from tests.making import EXAMPLE, RELEASED, SMALL, ends, line, texts


def disguise(form, scale):
    """The same page without links, shuffled, renumbered and rescaled."""

    def move(item):
        return replace(item, box=tuple(scale * edge + 3 for edge in item.box))

    entities = [replace(move(e), id=f"e{-e.id}", words=tuple(map(move, e.words))) for e in form.entities]
    drawn = form.graphics and (form.graphics.lines, form.graphics.shades)
    graphics = drawn and Graphics(*(tuple(tuple(scale * x + 3 for x in part) for part in parts) for parts in drawn))
    return Form(tuple(random.Random(0).sample(entities, len(entities))), graphics=graphics)


@pytest.mark.parametrize("given", ["labels", "entities"])
@pytest.mark.parametrize("scale", [1 / 72, 4.1])
def test_links_order_ids_and_unit_of_the_input_change_no_link(bundled, forms, given, scale):
    disguised = bundled.predict([disguise(form, scale) for form in forms], given)
    for plain, other in zip(bundled.predict(forms, given), disguised, strict=True):
        assert {(f"e{-parent}", f"e{-child}") for parent, child in ends(plain)} == ends(other)


def test_order_and_unit_of_words_change_no_pair(bundled, forms):
    disguised = bundled.predict([disguise(form, 4.1) for form in forms], "words")
    for plain, other in zip(bundled.predict(forms, "words"), disguised, strict=True):
        assert sorted(map(str, texts(plain))) == sorted(map(str, texts(other)))


def test_labels_that_are_not_given_are_not_seen(bundled, forms):
    wrong = [replace(form, entities=tuple(replace(e, label="other") for e in form.entities)) for form in forms]
    assert bundled.predict(wrong, "entities") == bundled.predict(forms, "entities")


@pytest.mark.parametrize(("given", "least"), [("labels", 93), ("entities", 85), ("words", 75)])
def test_it_links_generated_forms_that_it_has_not_seen(bundled, forms, given, least):
    assert jaxlink.evaluate(bundled, forms, given).f1 > least


ODD_PAGES = {
    "keys only": [e for e in SMALL.entities if e.label == "question"],
    "blank text": [replace(e, text=" ") for e in SMALL.entities],
    "zero area": [replace(e, box=e.box[:2] * 2) for e in SMALL.entities],
    "one point": [replace(e, box=(0, 0, 0, 0)) for e in SMALL.entities],
    "identical boxes": [replace(e, box=(1, 1, 9, 9)) for e in SMALL.entities],
    "one far away": [*SMALL.entities, Entity(50, "x", (-1e12, 1e12, 1e13, 1e13), "answer")],
    "unseen scripts": [replace(e, text="ᚠᛇ𓀀😀\ud800") for e in SMALL.entities],
}


@pytest.mark.parametrize("given", ["labels", "entities", "words"])
@pytest.mark.parametrize("name", ODD_PAGES)
def test_odd_pages_keep_their_text_and_give_no_nan(bundled, name, given):
    page = bundled.predict(Form(tuple(ODD_PAGES[name])), given)
    assert all(math.isfinite(item.score) for item in (*page.entities, *page.links))
    before, after = (
        "".join(e.text for e in entities).replace(" ", "") for entities in (ODD_PAGES[name], page.entities)
    )
    assert sorted(before) == sorted(after)


def test_reversed_boxes_negative_coordinates_and_capital_labels(bundled):
    odd = [Entity(e.id, e.text, tuple(e.box[i] - 500 for i in (2, 3, 0, 1)), e.label.upper()) for e in SMALL.entities]
    assert texts(bundled.predict(Form(tuple(odd)))) == [("Lot No:", "007"), ("Size:", '3/4"'), ("Shift:", None)]


LINES = (
    line("Lot No: A-1042", 20, 20), line("Time: 10:30", 300, 20),
    line("Web: https://example.org/a", 20, 50), line("Result: NA", 300, 50),
    line("Address:", 20, 80), line("4 Quay Street", 110, 80), line("Dover CT16 2AB", 110, 95),
    line("Code: 007", 300, 80),
)  # fmt: skip


@pytest.mark.parametrize("angle", [0, 4, -5, 90, 180])
def test_lines_are_split_and_joined_however_the_page_lies(bundled, angle):
    boxes = geometry.turned(geometry.as_array(word.box for word in LINES), angle).tolist()
    page = Form(words=tuple(Word(word.text, box) for word, box in zip(LINES, boxes, strict=True)), angle=angle)
    assert texts(bundled.predict(page)) == [
        ("Lot No:", "A-1042"), ("Time:", "10:30"), ("Web:", "https://example.org/a"), ("Result:", "NA"),
        ("Address:", "4 Quay Street Dover CT16 2AB"), ("Code:", "007"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "rows",
    [
        [("姓名：", "王小明"), ("电话：", "13800001111"), ("日期：", "2024年3月1日")],
        [("氏名：", "山田太郎"), ("数量：", "12"), ("発行日：", "2024/03/01")],
    ],
)
def test_chinese_and_japanese(bundled, rows):
    words = [
        Word(key + value, (0, 30 * row, 12 * len(key) + 9 * len(value), 30 * row + 12))
        for row, (key, value) in enumerate(rows)
    ]
    assert texts(bundled.predict(Form(words=tuple(words)))) == rows


@pytest.mark.parametrize(
    ("key", "value", "columns"), [("Lot:", "{}", 6), ("Item {}:", "A-{}", 6), ("Field {}:", "value {}", 1)]
)
@pytest.mark.slow
def test_a_page_of_600_pairs_gives_600(bundled, key, value, columns):
    fields, words = [(key.format(n), value.format(1000 + 7 * n)) for n in range(600)], []
    for n, field in enumerate(fields):
        x, y = 260 * (n % columns), 24 * (n // columns)
        words += [line(field[0], x, y), line(field[1], x + 90, y)]
    assert texts(bundled.predict(Form(words=tuple(words)))) == fields


def test_a_page_past_the_limit_is_refused(bundled):
    with pytest.raises(JaxlinkError, match="over 40,000 words and ideographs"):
        bundled.predict(Form(words=(line("名" * 500, 0, 0),) * 81))
    with pytest.raises(JaxlinkError, match="20,001 words; the limit is 20,000"):
        Form(words=(line("a", 0, 0),) * 20_001)


def test_prediction_opens_no_socket(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert ("Lot No:", "007") in texts(Linker.load().predict(SMALL, "words"))


@pytest.mark.parametrize("model", ["open", "research"])
@pytest.mark.parametrize("given", ["labels", "entities", "words"])
@pytest.mark.parametrize("cell", ["{}.5", "good"])
@pytest.mark.slow
def test_a_cell_has_both_its_headers_sixty_rows_down(model, given, cell):
    heads, expected = ["Length", "Weight", "Result", "Price"], []
    entities = [Entity(head, head, line(head, 160 + 110 * n, 0).box, "question") for n, head in enumerate(heads)]
    for row in range(1, 61):
        entities.append(Entity(row, f"Sample {row}", line(f"Sample {row}", 0, 22 * row).box, "question"))
        for n, head in enumerate(heads):
            text = (cell if n == 2 else "{}.5").format(7 * row + n)
            entities.append(Entity(f"{row} {head}", text, line(text, 160 + 110 * n, 22 * row).box, "answer"))
            expected += [(head, text), (f"Sample {row}", text)]
    assert sorted(texts(Linker.load(model).predict(Form(tuple(entities)), given)), key=str) == sorted(expected, key=str)


@pytest.mark.parametrize("given", ["labels", "entities", "words"])
@pytest.mark.parametrize(("key", "value"), [("Batch:", "4471"), ("Date:", "2026-01-02"), ("Lot:", "A-7")])
def test_a_crop_with_one_field(bundled, key, value, given):
    entities = (Entity(0, key, line(key, 0, 0).box, "question"), Entity(1, value, line(value, 48, 0).box, "answer"))
    assert texts(bundled.predict(Form(entities), given)) == [(key, value)]


@pytest.mark.parametrize("given", ["entities", "words"])
@pytest.mark.parametrize("place", [(480, 760), (20, 760)])
def test_an_empty_field_does_not_take_a_far_page_number(bundled, given, place):
    entities = (Entity(0, "Notes:", line("Notes:", 20, 20).box), Entity(1, "Page 1", line("Page 1", *place).box))
    assert [pair for pair in texts(bundled.predict(Form(entities), given)) if pair[1]] == []


def test_an_option_is_the_key_of_its_box_and_never_an_answer(bundled):
    words = [line("Delivery:", 0, 0), line("☒", 80, 0), line("Courier", 95, 0), line("☐", 170, 0), line("Post", 185, 0)]
    found = texts(bundled.predict(Form(words=(*words, line("Name: Ada Smith", 0, 30)))))
    assert [pair for pair in found if pair[1]] == [("Courier", "☒"), ("Post", "☐"), ("Name:", "Ada Smith")]


def test_a_drawn_box_stands_alone_with_a_model_that_has_seen_none():
    words = [line("Delivery:", 0, 0), line("☒", 80, 0), line("Courier", 90, 0), line("☐", 150, 0), line("Post", 160, 0)]
    page = Linker.load(RELEASED / "model").predict(Form(words=tuple(words), graphics=Graphics()))
    assert sorted(e.text for e in page.entities if "☒" in e.text or "☐" in e.text) == ["☐", "☒"]


def test_a_doubtful_reading_lowers_the_score_of_its_pair(bundled):
    def score(confidence):
        words = (line("Phone:", 0, 0), replace(line("555-0100", 60, 0), confidence=confidence), line("Lot: 7", 0, 30))
        return jaxlink.pairs(bundled.predict(Form(words=words)))[0].score

    assert score(0.4) <= 0.4 and score(1.0) > 0.9


def test_line_items_are_a_table_and_their_total_is_a_pair(bundled):
    rows = [
        ["Description", "Qty", "Amount"],
        ["Steel bolt", "40", "12.00"],
        ["Washer", "200", "8.50"],
        ["Nut", "40", "6.00"],
    ]
    words = [
        line(text, x, 60 + 20 * n) for n, row in enumerate(rows) for text, x in zip(row, (0, 240, 360), strict=True)
    ]
    page = bundled.predict(
        Form(words=(line("Invoice No: 1042", 0, 0), *words, line("Total:", 280, 160), line("26.50", 360, 160)))
    )
    assert [[table.columns, *table.rows] for table in jaxlink.tables(page)] == [rows]
    assert [pair for pair in texts(page) if pair[1] == "26.50"] == [("Total:", "26.50")]


def test_a_page_that_is_read_from_the_right(bundled):
    rows = [("שם:", "דנה כהן"), ("תאריך:", "12/03/2026"), ("כמות:", "40"), ("עיר:", "חיפה")]
    words = [
        line(text, x - 6.6 * len(text), 26 * n)
        for n, row in enumerate(rows)
        for text, x in zip(row, (300, 230), strict=True)
    ]
    assert texts(bundled.predict(Form(words=tuple(words)))) == rows


def test_many_pages_come_back_in_order(bundled, forms, monkeypatch):
    monkeypatch.setattr("jaxlink.inference.linker._PAGES_AT_ONCE", 17)
    pages = [*forms[:9], Form(), forms[9].given("words"), *forms[10:]]
    with ThreadPoolExecutor(3) as threads:
        singly = list(threads.map(bundled.predict, pages))
    assert list(map(ends, bundled.predict(pages))) == list(map(ends, singly))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "floors"),
    [("research", {"labels": 90, "entities": 85, "words": 77}), ("open", {"labels": 89, "entities": 75, "words": 71})],
)
def test_the_bundled_models_keep_their_f1_on_funsd(real_data, model, floors):
    linker, pages = Linker.load(model), catalogue.load("funsd", "test")
    found = {given: jaxlink.evaluate(linker, pages, given).f1 for given in floors}
    assert all(found[given] > floor for given, floor in floors.items()), found


def test_given_a_scan_it_reads_the_picture_and_not_the_annotated_words(bundled):
    assert ("Gate:", "007") in texts(bundled.predict(replace(SMALL, image=EXAMPLE), "scan"))
    with pytest.raises(JaxlinkError, match="has no image to scan"):
        bundled.predict(SMALL, "scan")


def test_a_scan_that_has_been_read_is_not_read_again(bundled):
    (page,) = jaxlink.read(EXAMPLE)
    assert texts(bundled.predict(replace(page, words=LINES), "scan"))[0] == ("Lot No:", "A-1042")
