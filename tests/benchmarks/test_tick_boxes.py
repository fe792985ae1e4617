from random import Random

import numpy as np
import pytest

from tests.making import pdf

pytest.importorskip("reportlab")
pytest.importorskip("cv2")

from benchmarks.tick_boxes.sheets import UNKNOWN, mark_form, show_corners


@pytest.mark.parametrize(("every_button", "unknown"), [(False, 1), (True, 0)])
def test_a_button_without_a_closed_frame_is_scored_but_not_learned_from(tmp_path, every_button, unknown):
    buttons = [f"/Subtype/Widget/FT/Btn/T({y})/V/Off/Rect[100 {y} 110 {y + 10}]" for y in (200, 170)]
    (tmp_path / "form.pdf").write_bytes(pdf("100 200 10 10 re S 100 170 m 100 180 l 110 180 l S", buttons))
    [sheet] = mark_form(tmp_path / "form.pdf", Random(0), 1, every_button)
    assert (len(sheet.kinds), (sheet.kinds == UNKNOWN).sum()) == (2, unknown)


def test_a_corner_is_a_level_and_an_upright_side():
    pixels = np.full((40, 100), 255, np.uint8)
    pixels[10, 10:24] = pixels[10:24, 10] = pixels[10, 40:54] = pixels[24, 40:54] = 230
    boxes = np.array([(left, 10, left + 14, 24) for left in (10, 40, 70)], float)
    assert show_corners(pixels, boxes).tolist() == [True, False, False]
