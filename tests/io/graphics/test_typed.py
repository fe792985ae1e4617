import re

import numpy as np
import pytest

from jaxlink.document import geometry
from jaxlink.document.form import Entity, Form, Word
from jaxlink.io.graphics.readings import on_page
from jaxlink.io.graphics.typed import with_typed


def typed(text, angle=0):
    """As a typewriter sets it, six wide and ten high."""
    words = [
        Word(word[0], on_page(10 * np.array((0.6 * word.start(), 2 * row, 0.6 * word.end(), 2 * row + 1)), angle))
        for row, line in enumerate(text.splitlines())
        for word in re.finditer(r"\S+", line)
    ]
    return Form(words=words, angle=angle)


def shown(form):
    order = geometry.reading_order(geometry.upright(geometry.as_array(word.box for word in form.words), form.angle))
    return " ".join(form.words[index].text for index in order)


@pytest.mark.parametrize("angle", [0, 3, 90])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[X] Cash  [ ] Card  [x] Cheque", "☒ Cash ☐ Card ☒ Cheque"),
        ("[ ]Rent [X]Own [_] Lease [] Loan [ X ] Other", "☐ Rent ☒ Own ☐ Lease ☐ Loan ☒ Other"),
        ("Yes[ ] No[X]", "Yes ☐ No ☒"),
        ("(X) Male  ( ) Female", "☒ Male ☐ Female"),
        ("( ) Male\n( x ) Female\nPhone: ( )", "☐ Male ☒ Female Phone: ( )"),
    ],
)
def test_brackets_are_tick_boxes(text, expected, angle):
    assert shown(with_typed(typed(text, angle))) == expected


@pytest.mark.parametrize(
    "text",
    [
        "signed by mark (X) above\nPhone: ( )",
        "(ix) fees (x) costs",
        "f(x) names[] a[x] [1] [A] [sic]",
        "Amount [          ]",
        "[\n ]",
        "",
    ],
)
def test_other_brackets_stay(text):
    assert with_typed(typed(text)) == typed(text)


@pytest.mark.parametrize(("filled", "expected", "fields"), [("X", "☒ Cash", 0), ("3", "[ ] Cash", 1)])
def test_a_field_within_brackets_ticks_them_only_with_a_cross(filled, expected, fields):
    form = with_typed(Form([Entity(0, filled, (6, 0, 12, 10))], words=typed("[ ] Cash").words))
    assert (shown(form), len(form.entities)) == (expected, fields)
