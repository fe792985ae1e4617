from dataclasses import replace

from jaxlink import Link
from jaxlink.document.form import Cell, Table
from jaxlink.training import losses, targets
from tests.making import RULED, graph_and_targets

TABLED = replace(RULED, tables=(Table((Cell(0, 0, 0), Cell(1, 0, 1), Cell(2, 1, 0, columns=2)), 1),))


def test_a_partial_page_teaches_only_the_parents_that_it_knows():
    labels = ("question", None, "answer", "answer", "other")
    entities = [replace(entity, label=label) for entity, label in zip(RULED.entities, labels, strict=True)]
    page = replace(RULED, entities=entities, links=[Link(0, 2)])
    assert targets.of_entities(page).known.all()
    assert targets.of_entities(replace(page, partial=True)).known.tolist() == [0, 0, 1, 0, 1]


def test_roles_are_taught_only_where_tables_are_known():
    assert (targets.of_entities(RULED).roles == -1).all()
    assert targets.of_entities(TABLED).roles.tolist() == [[1, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 0, 0]]


def test_cells_share_rows_and_columns_within_their_own_page(tiny):
    graph, wanted = graph_and_targets([TABLED, TABLED], tiny)
    shared, cells = losses.shares_line(graph, wanted)
    counted = cells.ravel() & graph.edges.real
    ends = zip(graph.senders[counted].tolist(), graph.receivers[counted].tolist(), strict=True)
    found = dict(zip(ends, shared.reshape(-1, 2)[counted].tolist(), strict=True))
    assert len(found) == 12
    assert [found[5, 6], found[5, 7], found[6, 7]] == [[True, False], [False, True], [False, True]]
