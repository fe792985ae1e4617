import json

import pytest

from jaxlink.document.form import Entity, Form, Graphics, Word
from jaxlink.io.formats import native

WORDS = (Word("Total", (0, 0, 30, 10), 9.5, False), Word("7", (40, 0, 45, 10), confidence=0.8125))


@pytest.mark.parametrize("graphics", [None, Graphics(), Graphics(((0, 12.25, 90, 11),), ((0, 0, 35, 10),))])
def test_graphics_and_the_looks_of_words_are_read_back(graphics):
    form = Form((Entity(0, "Total", WORDS[0].box, words=WORDS[:1]),), words=WORDS[1:], graphics=graphics)
    back = native.parse(json.loads(json.dumps(native.dump(form))))
    looks = [(word.size, word.bold, word.confidence) for word in back.fixed_words() + back.words]
    assert (back.graphics, looks) == (graphics, [(9.5, False, None), (None, None, 0.8125)])
