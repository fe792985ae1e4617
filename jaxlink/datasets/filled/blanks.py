"""A blank page as it is read: its print, its graphics and its fields."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jaxlink.datasets.filled.fields import Field, read_fields
from jaxlink.datasets.filled.space import Space, height, holds_middle, width
from jaxlink.document.form import Box, Form
from jaxlink.document.ticks import is_tick_box
from jaxlink.errors import IncompleteError, blaming
from jaxlink.io import reading

_LARGEST_TICK = 20
"""Points."""


class Blank(NamedTuple):
    form: Form
    """With the print as its words, and no entities."""
    fields: list[Field]


def read_blanks(path: Path) -> list[Blank]:
    """The upright pages that have fields and print. Whatever is filled in already is left out."""
    with blaming(path):
        fields = read_fields(path)
    try:
        forms = reading.read_file(path) if fields else []
    except IncompleteError as error:  # Print that cannot be read only leaves some fields without keys.
        if not error.pages:
            raise
        forms = error.pages
    blanks = (_blank(form, fields[form.page]) for form in forms if form.page in fields and not form.angle)
    return [blank for blank in blanks if blank.fields and blank.form.words]


def _takes_a_cross(field: Field, drawn: list[Box]) -> bool:
    """Some forms lay a small text field over a tick box that they print."""
    small = max(width(field.box), height(field.box)) < _LARGEST_TICK
    return small and not field.comb and any(holds_middle(field.box, box) for box in drawn)


def _blank(form: Form, fields: list[Field]) -> Blank:
    # A locked field with no line to write on is only there for a script or a screen reader.
    lines = Space([], [], form.graphics)
    fields = [
        field
        for field in fields
        if not field.locked or (lines.ruled_under(field.box) and width(field.box) > _LARGEST_TICK)
    ]
    drawn = [word.box for word in (*form.fixed_words(), *form.words) if is_tick_box(word.text)]
    fields = [field._replace(tick=True) if _takes_a_cross(field, drawn) else field for field in fields]
    boxes = [field.box for field in fields if field.tick]
    unfillable = [Field(box, tick=True) for box in drawn if not any(holds_middle(own.box, box) for own in fields)]
    # A tick box is often printed as a character of some symbol font, under its field.
    words = tuple(
        word
        for word in form.words
        if not (is_tick_box(word.text) or (len(word.text) == 1 and any(holds_middle(box, word.box) for box in boxes)))
    )
    return Blank(replace(form, entities=(), words=words, image=None), fields + unfillable)
