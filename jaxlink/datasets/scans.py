"""A data set's pages as OCR reads them."""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import numpy as np

from jaxlink import geometry, ocr, pieces
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.form import Form, Word
from jaxlink.formats import image
from jaxlink.storage import cache_folder, write_whole


def _cache_file(path: Path, page: int) -> Path:
    engine = "none"
    with suppress(PackageNotFoundError):
        engine = version("rapidocr")
    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:32]
    return cache_folder() / "ocr" / f"{engine}-{ocr.REVISION}" / f"{digest}-{page}.json"


def scan(form: Form) -> Form:
    """The words that OCR finds on a page's image. They are cached by the image's content."""
    if form.image is None:
        raise JaxlinkError(f"{form.title}: has no image to scan")
    with blaming(form.image):
        cached = _cache_file(form.image, form.page)
        if cached.exists():
            angle, words = json.loads(cached.read_bytes())
        else:
            found = ocr.recognise(image.load(form.image, form.page))
            angle, words = found.angle, [(word.text, word.box) for word in found.words]
            with suppress(JaxlinkError):
                write_whole(cached, json.dumps([angle, words]).encode())
    return replace(form, entities=(), links=(), words=tuple(Word(*word) for word in words), angle=angle)


def as_scanned(form: Form) -> Form:
    """A labelled page with OCR's text and boxes in place of its own. Each piece goes to the entity that it covers."""
    scanned = scan(form)
    cut = pieces.cut(scanned.words, scanned.angle)
    owners = [index for index, entity in enumerate(form.entities) for _ in entity.runs()]
    known = geometry.as_array(word.box for word in form.fixed_words())
    members: dict[tuple[int | None, int], list[pieces.Piece]] = defaultdict(list)
    for piece, box in zip(cut, geometry.turned(geometry.as_array(p.box for p in cut), scanned.angle), strict=True):
        covered = np.bincount(owners, geometry.shared_area(box, known), minlength=1)
        owner = int(covered.argmax()) if covered.max() > 0.15 * (box[2:] - box[:2]).prod() else None
        members[owner, id(piece.word) if owner is None else 0].append(piece)
    entities = []
    for number, ((owner, _), own) in enumerate(members.items()):
        # Text that the annotation lacks has no known label.
        id_, label = (
            (f"unmarked {number}", None) if owner is None else (form.entities[owner].id, form.entities[owner].label)
        )
        entities.append(pieces.entity(id_, own, scanned.angle, label))
    ids = {entity.id for entity in entities}
    links = tuple(link for link in form.links if link.parent in ids and link.child in ids)
    return replace(scanned, entities=tuple(entities), links=links, words=())
