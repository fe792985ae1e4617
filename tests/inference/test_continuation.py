from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import jaxlink
from jaxlink.document.form import Cell, Table
from jaxlink.inference.continuation import continue_tables
from tests.tables import HEADER, LEFTS, ROWS, entity, page


def last_table(*pages):
    return jaxlink.tables(list(continue_tables(pages))[-1])[-1]


@given(st.sets(st.integers(0, 3), min_size=2).map(sorted), st.booleans(), st.floats(-25, 25), st.sampled_from([1, 3]))
def test_columns_that_a_page_lacks_shift_no_others(kept, repeated, shift, scale):
    header = [HEADER[column].upper() for column in kept] if repeated else None
    rows, lefts = [[row[column] for column in kept] for row in ROWS], [LEFTS[column] + shift for column in kept]
    second = page(rows, header, lefts, number=2)
    scaled = [replace(e, box=tuple(scale * side for side in e.box)) for e in second.entities]
    pages = list(continue_tables([page(), replace(second, entities=scaled, size=(600 * scale, 800 * scale))]))
    (grid,) = jaxlink.tables(pages[1])
    assert (grid.continued, grid.columns) == (True, list(HEADER))
    assert grid.rows == [[text if column in kept else "" for column, text in enumerate(row)] for row in ROWS]
    assert last_table(*pages, page(header=None, number=3)).columns == list(HEADER)


@pytest.mark.parametrize(
    "second",
    [
        page(number=2, source="b.pdf"),
        page(number=3),
        page(header=("Name", "Age", "Town", "Phone"), number=2),
        page(header=None, lefts=(40, 130, 190, 520), number=2),
    ],
)
def test_another_table_is_not_a_continuation(second):
    assert not last_table(page(), second).continued


def test_a_table_that_ended_above_its_totals_is_not_carried_on():
    totals = [("Tax", "5.00"), ("Total", "30.00")]
    assert not last_table(page(top=100, pairs=totals), page(number=2)).continued
    assert last_table(page(top=600, pairs=totals), page(number=2)).continued


def test_a_header_at_the_foot_of_a_page_heads_the_next():
    assert last_table(page([]), page(header=None, lefts=(30, 265, 350, 460), number=2)).columns == list(HEADER)


def test_a_letterhead_of_one_row_may_stand_between_the_parts():
    second = page(number=2)
    head = Table((Cell("k", 0, 0), Cell("v", 1, 0)), 1)
    entities = (entity("k", "Order", 40, 20, "question"), entity("v", "7", 40, 34), *second.entities)
    pages = continue_tables([page(), replace(second, entities=entities, tables=(head, *second.tables))])
    assert [(grid.columns[0], len(grid.rows)) for grid in jaxlink.tables(pages)] == [("Item", 4), ("Order", 1)]
