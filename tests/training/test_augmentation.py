import numpy as np
import pytest

from jaxlink.graph import borders, nodes
from jaxlink.training import augmentation, examples
from tests.making import RULED


@pytest.mark.parametrize("seed", range(5))
def test_dropping_entities_keeps_the_other_links_true(forms, seed):
    def links(example):
        boxes = [tuple(box) for box in example.page.boxes]
        return {(boxes[p], boxes[child]) for child, row in enumerate(example.targets.parents) for p in row if p >= 0}

    whole = examples.linking_example(max(forms, key=lambda form: len(form.links)), 8)
    thinned = augmentation.drop_childless(whole, 0.5, np.random.default_rng(seed))
    kept = set(map(tuple, thinned.page.boxes))
    assert links(thinned) == {link for link in links(whole) if link[1] in kept} != links(whole)


@pytest.mark.parametrize("seed", range(5))
def test_warping_stretches_unevenly_and_keeps_rows_columns_and_heights(seed):
    grid = np.array([(10 * x, 3 * y, 10 * x + 4, 3 * y + 1) for y in range(12) for x in range(5)], float)
    page, _ = nodes.encode([nodes.Node("a")] * len(grid), grid, 8)
    left, top, right, bottom = augmentation.warp(page, np.random.default_rng(seed)).boxes.reshape(12, 5, 4).T
    np.testing.assert_allclose(bottom - top, 1)
    assert np.ptp(left, axis=1).max() == np.ptp(top, axis=0).max() == 0
    assert (left[1:] > right[:-1]).all() and (np.diff(top) > 0).all()
    assert min(np.ptp(np.diff(left[:, 0])), np.ptp(np.diff(top[0]))) > 0.3


@pytest.mark.parametrize("change", [augmentation.warp, augmentation.move])
@pytest.mark.parametrize("seed", range(5))
def test_a_line_that_two_nodes_share_stays_one_line(change, seed):
    page = examples.linking_example(RULED, 8).page
    changed = change(page, np.random.default_rng(seed))
    walls = changed.boxes + changed.borders[:, :4]
    assert (np.isfinite(changed.borders) == np.isfinite(page.borders)).all() and not np.allclose(
        changed.boxes, page.boxes
    )
    assert walls[0, 2] == pytest.approx(walls[1, 0], abs=0.05) and walls[0] == pytest.approx(walls[2], abs=0.1)


def test_a_page_with_hidden_graphics_is_like_one_that_never_had_any():
    hidden = augmentation.hide_graphics(examples.linking_example(RULED, 8), 1, np.random.default_rng(0)).page
    assert (hidden.borders == borders.NO_BORDERS).all() and not hidden.style.any()


def test_crops_fit_and_reach_both_ends_of_a_page(forms):
    whole, random = (
        examples.linking_example(max(forms, key=lambda form: len(form.entities)), 8),
        np.random.default_rng(0),
    )
    crops = [augmentation.crop(whole, 20, random).page.boxes for _ in range(200)]
    assert {len(boxes) for boxes in crops} == {20}
    assert {tuple(box) for boxes in crops for box in boxes} == set(map(tuple, whole.page.boxes))
