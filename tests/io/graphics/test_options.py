import numpy as np
import pytest
from PIL import Image, ImageDraw

from jaxlink.document.form import Form, Word
from jaxlink.io.graphics.options import reread

BOX = Word("☐", (22, 21, 48, 49))
"""A little off, as the network gives it."""


def page():
    """A box, and a grey block for its option."""
    grey = Image.new("L", (200, 70), 255)
    ImageDraw.Draw(grey).rectangle((20, 20, 50, 50), outline=0, width=2)
    ImageDraw.Draw(grey).rectangle((56, 28, 110, 42), 150)
    return grey


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        (("res", 0.8), ("Yes", 0.99), "Yes"),
        (("ANO", 0.6), ("No", 0.99), "No"),
        (("ther", 0.99), ("Other", 0.9), "Other"),
        (("Yes", 0.8), ("Ves", 0.6), "Yes"),
        (("Individual", 0.95), ("ndividual", 0.99), "Individual"),
        (("Visa", 0.95), ("|Visa", 0.99), "Visa"),
        (("I", 0.7), ("1", 0.99), "I"),
        (("Other", 0.5), ("er", 0.99), "Other"),
    ],
)
def test_a_word_is_read_again_without_its_box_and_the_better_reading_is_kept(first, second, kept):
    def read(pictures):
        (pixels,) = map(np.asarray, pictures)
        assert pixels.min() > 100, "a side of the box shows"
        assert (pixels < 200).any(axis=0).sum() >= 55, "the option is cut"
        return [[Word(second[0], (8, 4, 60, 20), confidence=second[1])]]

    form = Form(words=(Word(first[0], (60, 24, 111, 46), confidence=first[1]), BOX))
    assert [word.text for word in reread(page(), form, (), read).words] == [kept, "☐"]


def test_a_sure_word_that_stands_clear_is_not_read_again():
    form, shown = Form(words=(Word("Yes", (56, 24, 111, 46), confidence=0.99), BOX)), []
    assert reread(page(), form, form.words, lambda pictures: shown.extend(pictures) or []) == form
    assert not shown
