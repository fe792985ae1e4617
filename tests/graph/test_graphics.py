from dataclasses import replace

import numpy as np
import pytest

from jaxlink import Config
from jaxlink.document import geometry
from jaxlink.document.form import Graphics
from jaxlink.graph import borders, edges, nodes, packing
from tests.making import RULED

CONFIG = Config().with_graphics().graph


def weights(form):
    """Each rule's weight by the texts of an edge's parent and child."""
    page, order = nodes.encode_entities(form, CONFIG.characters)
    graph, texts = edges.connect(packing.pack([page], 32), CONFIG), [form.entities[index].text for index in order]
    found = zip(
        graph.senders.tolist(), graph.receivers.tolist(), graph.edges.rules.tolist(), graph.edges.real, strict=True
    )
    return {(texts[a], texts[b]): dict(zip(CONFIG.rules, rules, strict=True)) for a, b, rules, real in found if real}


def test_the_rules_tell_of_a_line_between_one_cell_around_and_a_key_beneath():
    found = weights(RULED)
    assert [found[key, "Ada"]["ruling"] for key in ("Name", "City", "Signature")] == [0, -1, -1]
    assert found["City", "A. B."]["ruling"] == -2
    assert found["Name", "Ada"]["cell"] == 1 and found["City", "Ada"]["cell"] < 0.01
    assert found["Signature", "A. B."]["caption"] > 0.8 and found["Signature", "Ada"]["caption"] < 0.01


@pytest.mark.parametrize("graphics", [None, Graphics()])
def test_without_lines_those_rules_are_silent(graphics):
    found = weights(replace(RULED, graphics=graphics))
    assert {edge[rule] for edge in found.values() for rule in ("ruling", "cell", "caption")} == {0}


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_lines_and_shades_turn_with_the_page(angle):
    def turned(boxes):
        return tuple(map(tuple, geometry.turned(geometry.as_array(boxes), angle).tolist()))

    lines = geometry.turn(np.reshape(RULED.graphics.lines, (-1, 2, 2)).astype(float), angle).reshape(-1, 4)
    entities = [replace(entity, box=turned([entity.box])[0]) for entity in RULED.entities]
    graphics = Graphics(tuple(map(tuple, lines.tolist())), turned(RULED.graphics.shades))
    page, _ = nodes.encode_entities(replace(RULED, entities=entities, graphics=graphics, angle=angle), 8)
    upright, _ = nodes.encode_entities(RULED, 8)
    np.testing.assert_allclose(page.borders, upright.borders, atol=1e-3)
    assert page.style[:, borders.SHADED].tolist() == upright.style[:, borders.SHADED].tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize("seed", range(5))
def test_the_borders_of_a_box_in_a_grid_are_the_sides_of_its_cell(seed):
    random = np.random.default_rng(seed)
    xs, ys = (np.cumsum(random.uniform(3, 9, 20)) for _ in range(2))
    lines = [(x, ys[0], x, ys[-1]) for x in xs] + [(xs[-1], y, xs[0], y) for y in ys]
    cells = np.array([(xs[i], ys[j], xs[i + 1], ys[j + 1]) for i in range(19) for j in range(19)])
    boxes = cells + random.uniform(0, 1, cells.shape) * (1, 1, -1, -1)
    np.testing.assert_allclose(boxes + borders.find(boxes, random.permutation(lines))[:, :4], cells)
