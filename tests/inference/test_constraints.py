import pytest

from jaxlink import Entity, Form, Link
from jaxlink.inference.constraints import relabel
from tests.making import ends, line, texts


def test_a_tick_box_goes_to_the_text_beside_it_and_stray_links_go():
    entities = (
        Entity(0, "Tick one:", (0, 0, 200, 12), "question"),
        Entity(1, "☒", (0, 20, 12, 32), "answer"),
        Entity(2, "Sole trader", (20, 20, 80, 32), "other"),
        Entity(3, "Small print", (0, 60, 200, 72), "other"),
    )
    relabelled = relabel(Form(entities, (Link(0, 1), Link(0, 3))), inferred={0, 2, 3})
    assert (texts(relabelled), ends(relabelled)) == ([("Tick one:", None), ("Sole trader", "☒")], {(2, 1)})


@pytest.mark.parametrize(("own_link", "expected"), [(0.5, ("Item", "Valve")), (0.95, ("Valve", "12"))])
def test_an_unsure_label_follows_its_surer_link(own_link, expected):
    entities = (
        Entity(0, "Item", (0, 0, 40, 12), "question"),
        Entity(1, "Valve", (0, 20, 40, 32), "question", score=0.5),
        Entity(2, "12", (80, 20, 95, 32), "answer"),
    )
    assert texts(relabel(Form(entities, (Link(0, 1, 0.9), Link(1, 2, own_link))), inferred={0, 1, 2})) == [expected]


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
