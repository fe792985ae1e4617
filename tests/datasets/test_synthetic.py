import hashlib
import os
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from jaxlink.datasets.synthetic import cells, choices, fields, generate, sources, sparse
from jaxlink.datasets.synthetic.grid import set_table
from jaxlink.datasets.synthetic.styles import Column, Style
from jaxlink.document.ticks import TICKED, UNTICKED
from tests.datasets.test_grid import blank


@pytest.fixture(scope="module")
def pages():
    return generate(400, "variety")


def language(page):
    return page.source.rpartition("-")[2]


def ruled_table():
    sheet = blank()
    set_table(sheet, 0, 0, 30, [Column("Item"), Column("Net")], [["Tea", "2"], ["Jam", "3"]], Style(shaded_header=True))
    return sheet


def test_generated_forms_follow_from_their_seed():
    assert generate(3, 1) == generate(5, 1)[:3]
    assert generate(1, 1)[0].entities != generate(1, 2)[0].entities


def test_generated_forms_are_the_same_in_every_process():
    shown = "[(p, p.graphics, p.tables) for p in generate(150)]"
    command = [sys.executable, "-c", f"from jaxlink.datasets.synthetic import generate; print(ascii({shown}))"]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert hashlib.sha256(first).digest() == hashlib.sha256(second).digest()


def test_pages_cover_their_languages_and_sizes(pages):
    assert len(set(map(language, pages))) == 14
    assert np.mean([len(page.fixed_words()) for page in pages]) < 220
    assert sum(len(page.entities) <= 5 for page in pages) >= 10
    assert max(cell.row for page in pages for table in page.tables for cell in table.cells) >= 35


def test_links_join_a_key_to_a_value_or_a_header_to_a_key(pages):
    for page in pages:
        labels = {entity.id: entity.label for entity in page.entities}
        kinds = {(labels[link.parent], labels[link.child]) for link in page.links}
        assert kinds <= {("question", "answer"), ("header", "question")}


def test_each_place_in_a_table_holds_one_entity_and_columns_count_from_the_left(pages):
    for page in pages:
        boxes = {entity.id: entity.box for entity in page.entities}
        for table in page.tables:
            places = [(c.row + i, c.column + j) for c in table.cells for i in range(c.rows) for j in range(c.columns)]
            assert max(Counter(places).values()) == 1
            for a, b in combinations(table.cells[-12:], 2):
                assert a.row != b.row or (a.column < b.column) == (boxes[a.entity][0] < boxes[b.entity][0])


def test_words_seldom_overlap(pages):
    def overlaps(page):
        boxes = np.array([word.box for word in page.fixed_words()])
        shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
        return np.triu((shared > 0.45).all(-1), 1).any()

    assert sum(map(overlaps, pages)) < 0.03 * len(pages)


def test_a_page_has_only_what_its_source_would_give(pages):
    def given(page):
        word = min(page.fixed_words(), key=lambda word: word.size is None)
        return page.graphics is not None, word.size is not None, word.confidence is not None

    pdf, scan, engines = (True, True, False), (True, False, True), [(False, False, True), (False, False, False)]
    assert set(map(given, pages)) == {pdf, scan, *engines}


def test_misread_words_have_less_confidence():
    sheet = blank()
    sheet.source, sheet.rated, sheet.misreading = "scan", True, 0.2
    words = sheet.write("Bolts " * 200, "other", 0, 0, 40).words
    right, wrong = ([w.confidence for w in words if (w.text == "Bolts") == wanted] for wanted in (True, False))
    assert np.mean(wrong) < 0.85 < 0.95 < np.mean(right)


def test_a_pdf_has_each_line_once_and_whole():
    sheet = ruled_table()
    sheet.source = "pdf"
    assert len(sheet.form("table").graphics.lines) == 4 + 3


def test_mirroring_takes_graphics_type_and_columns_along():
    sheet = ruled_table()
    sheet.source = "pdf"
    sheet.write("Sum", "other", 0, 20, 9, 2, bold=True)
    form = sheet.form("table")
    turned, edge = sources.mirrored(form), max(box[2] for box in form.boxes())
    assert [cell.column for cell in turned.tables[0].cells] == [1, 0] * 3
    assert turned.graphics.shades[0][2] == max(line[2] for line in turned.graphics.lines) == edge
    assert (turned.fixed_words()[-1].size, turned.fixed_words()[-1].bold) == (2, True)


@pytest.mark.parametrize("seed", range(10))
def test_a_tick_box_is_the_value_of_its_option(seed):
    sheet = blank(seed)
    sheet.source = "pdf"
    choices.ticked(sheet, 0, 0, 50)
    answers = [entity for entity in sheet.entities if entity.label == "answer"]
    assert {entity.text for entity in answers} <= {TICKED, UNTICKED}
    options = [link.parent for link in sheet.links if sheet.entities[link.child] in answers]
    assert options == [entity.id for entity in sheet.entities if entity.label == "question"]


@pytest.mark.parametrize("block", [cells.boxed, cells.itemised, fields.totals])
def test_the_signs_printed_in_an_empty_form_are_no_values(block):
    labels = set()
    for sheet in map(blank, range(30)):
        sheet.unfilled = 1
        block(sheet, 0, 0, 60)
        labels |= {entity.label for entity in sheet.entities if entity.text in ("$", "€", "%")}
    assert "other" in labels
    assert "answer" not in labels


def test_two_lone_texts_are_a_pair_only_if_they_are_near():
    sheets = [sheet for seed in range(80) if len((sheet := sparse.page(random.Random(seed))).entities) == 2]
    far = {(bool(sheet.links), sheet.entities[1].box[1] - sheet.entities[0].box[3] > 6) for sheet in sheets}
    assert {(True, False), (False, True)} <= far
    assert (True, True) not in far


def test_on_most_chinese_and_japanese_pages_a_character_is_a_word(pages):
    unspaced = [page for page in pages if language(page) in ("zh", "ja")]
    cut = [all(len(w.text) == 1 or w.text.isascii() for w in page.fixed_words()) for page in unspaced]
    assert 0.5 < np.mean(cut) < 1
