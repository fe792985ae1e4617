import pytest

from jaxlink.document import geometry
from jaxlink.document.form import Graphics, Word
from jaxlink.io.graphics.columns import parted
from jaxlink.io.graphics.rules import as_graphics


@pytest.mark.parametrize("angle", [0, 2, 90])
@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("120Runner", 38, ["120", "Runner"]),
        ("PacketsVariety", 54, ["Packets", "Variety"]),
        ("120|45", 60, ["120", "45"]),
        ("Overflowing", 50, ["Overflowing"]),
        ("12045", 60, ["12045"]),
        ("A120", 3, ["A120"]),
    ],
)
def test_a_word_is_parted_where_a_line_meets_a_seam(text, x, expected, angle):
    word = Word(text, tuple(geometry.turned(geometry.as_array([(0, 0, 100, 20)]), angle)[0]), confidence=0.9)
    graphics = as_graphics(geometry.as_array([(x, -50, x, 50)]), geometry.as_array([]), angle)
    parts = parted([word], graphics, angle)
    assert [(part.text, part.confidence) for part in parts] == [(text, 0.9) for text in expected]
    assert geometry.hull(part.box for part in parts) == pytest.approx(word.box, abs=0.2)


def test_a_line_that_only_reaches_into_a_word_leaves_it_whole():
    word = Word("120Runner", (0, 0, 100, 20))
    assert parted([word], Graphics(((38, 12, 38, 90), (-9, 10, 200, 10))), 0) == (word,)
