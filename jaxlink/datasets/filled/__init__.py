"""Labelled pages from blank fillable PDFs: the values are made up, and the labels follow from the fields."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from jaxlink.document.form import Entity, Form, Link, Table
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.system.storage import cache_folder, read_checked, write_checked

FILLS = 3
_REVISION = 3
"""Raise it with any change to what a PDF gives, be it here or in the reader."""


class _Fill(NamedTuple):
    entities: list[int | Entity]
    """A number stands for the entity at that place in the page's print."""
    links: tuple[Link, ...]
    tables: tuple[Table, ...] | None


class _Page(NamedTuple):
    """The fills of a page. Their print is most of them, so it is stored and held once."""

    printed: Form
    fills: list[_Fill]


_PAGES = TypeAdapter(list[_Page])


def load(path: Path) -> list[Form]:
    """`FILLS` forms for each page with fields. The same file always gives the same, and they are cached."""
    return [
        replace(
            printed,
            entities=tuple(printed.entities[own] if isinstance(own, int) else own for own in fill.entities),
            links=fill.links,
            tables=fill.tables,
            source=str(path),
        )
        for printed, fills in _recall(path)
        for fill in fills
    ]


def _recall(path: Path) -> list[_Page]:
    with blaming(path):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()[:32]
    entry = cache_folder() / "filled" / f"{version('jaxlink')}-{_REVISION}" / digest
    with suppress(ValidationError):
        return _PAGES.validate_json(read_checked(entry) or b"")
    pages = _make(path, digest)
    with suppress(JaxlinkError, OSError):  # A cache that cannot be written only costs time.
        entry.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_checked(entry, _PAGES.dump_json(pages, exclude_defaults=True))
    return pages


def _make(path: Path, digest: str) -> list[_Page]:
    # Faker, SciPy and pikepdf are slow to import.
    from jaxlink.datasets.filled import blanks, filling, plan

    pages = []
    for blank in blanks.read_blanks(path):
        planned = plan.plan(blank)
        printed = filling.printed(planned)
        fills = (filling.fill(planned, f"{digest} {blank.form.page} {number}") for number in range(FILLS))
        forms = [filling.labelled(planned, printed, fill.written) for fill in fills]
        stored = [
            _Fill(
                [int(own.id) if int(own.id) < len(printed) else own for own in form.entities], form.links, form.tables
            )
            for form in forms
        ]
        pages.append(
            _Page(replace(forms[0], entities=tuple(printed.values()), links=(), tables=None, source=""), stored)
        )
    return pages
