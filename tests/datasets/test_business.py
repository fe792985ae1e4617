import random
from itertools import combinations, pairwise

import pytest

from jaxlink.datasets.synthetic.business import fill
from jaxlink.datasets.synthetic.business.items import Items
from jaxlink.datasets.synthetic.business.pairs import abreast, inline, listed, running, stacked
from jaxlink.datasets.synthetic.business.paper import Area, Paper
from jaxlink.datasets.synthetic.business.terms import Field, Terms
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.wording import Wording, languages


def exact_sheet(seed):
    """A sheet whose boxes and texts have no noise."""
    chance = random.Random(seed)
    sheet = Sheet(chance, Wording(chance, "invoice"))
    sheet.wobble = sheet.padding = sheet.misreading = 0
    sheet.tight = False
    return sheet


@pytest.fixture(scope="module")
def sheets():
    return [fill(exact_sheet(seed)) for seed in range(200)]


def test_every_language_has_papers_whose_blanks_are_all_filled(sheets):
    assert {sheet.wording.language for sheet in sheets} == set(languages())
    assert not [entity.text for sheet in sheets for entity in sheet.entities if "{" in entity.text]


def test_no_words_overlap(sheets):
    for sheet in sheets[:60]:
        for a, b in combinations([word for entity in sheet.entities for word in entity.words], 2):
            across = min(a.box[2], b.box[2]) - max(a.box[0], b.box[0])
            assert across < 0.1 or min(a.box[3], b.box[3]) - max(a.box[1], b.box[1]) < 0.1, (a, b)


def test_words_are_in_reading_order(sheets):
    for entity in (entity for sheet in sheets for entity in sheet.entities):
        for a, b in pairwise(entity.words):
            assert b.box[1] > a.box[3] - 0.2 or b.box[0] > a.box[0], entity.text


def test_a_value_outside_the_tables_has_one_key_of_its_own(sheets):
    for sheet in sheets:
        cells = {cell.entity for table in sheet.tables for cell in table.cells}
        values = [entity.id for entity in sheet.entities if entity.label == "answer" and entity.id not in cells]
        links = [link for link in sheet.links if link.child in values]
        assert sorted(link.child for link in links) == values
        assert len({link.parent for link in links} - cells) == len(values)
        assert all(sheet.entities[link.parent].label == "question" for link in links)


def test_most_papers_name_their_issuer_and_have_a_table(sheets):
    assert sum(any(entity.issuer for entity in sheet.entities) for sheet in sheets) > 0.9 * len(sheets)
    assert sum(bool(sheet.tables) for sheet in sheets) > 0.85 * len(sheets)


@pytest.mark.parametrize("layout", [listed, abreast, running, inline, stacked])
def test_a_layout_pairs_its_fields_and_keeps_to_its_area(layout):
    fields = [
        Field("Number", "A-17"),
        Field("Terms", ""),
        Field("Bank", "DE00123456780000123456"),
        Field("Sum", "1.50"),
    ]
    for seed in range(25):
        paper = Paper(exact_sheet(seed), "goods")
        bottom = layout(paper, fields, Area(5, 3, 24, seed % 3 / 2), paper.look())
        entities = paper.sheet.entities
        found = {(entities[k.parent].text.rstrip(" :：=-").title(), entities[k.child].text) for k in paper.sheet.links}
        assert found == {(field.key, field.value) for field in fields if field.value}
        assert all(5 <= e.box[0] < e.box[2] < 29.1 and 2.9 < e.box[1] < e.box[3] < bottom + 0.1 for e in entities)


def test_amounts_follow_the_region():
    terms = Terms(exact_sheet(0).wording, "goods")
    terms.separators, terms.money_format, terms.grouped, terms.decimals = ".,", "{} €", True, 2
    terms.negative = "({})"
    assert terms.money(-1234.5) == "(1.234,50 €)"


def test_sums_in_the_last_rows_of_a_table_are_pairs_and_no_cells():
    keys = set()
    for seed in range(30):
        paper = Paper(exact_sheet(seed), "goods")
        Items(paper, 60).set(Area(0, 0, 60), 3, sums=lambda net: [Field("Levy", "7.77"), Field("Owed", "8.88")])
        sheet, (table,) = paper.sheet, paper.sheet.tables
        links = [link for link in sheet.links if sheet.entities[link.child].text in ("7.77", "8.88")]
        keys.add(tuple(sheet.entities[link.parent].text[:4].title() for link in links))
        assert not {cell.entity for cell in table.cells} & {end for link in links for end in (link.parent, link.child)}
        assert max(cell.row for cell in table.cells) == table.header_rows + 2
    assert keys == {("Levy", "Owed"), ("Owed",)}  # The first sum may be printed without its key.
