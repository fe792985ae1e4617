"""Random changes to a page that leave its links true. They work on arrays and take a fraction of a step's time."""

import numpy as np
from jaxtyping import Int

from jaxlink.document import geometry
from jaxlink.graph import borders, characters
from jaxlink.graph.nodes import LABEL_INDEX, UNKNOWN, Page
from jaxlink.training.examples import Example

_, _COLON, _END = characters.character_ids([":"], 3)[0]
_SMALL, _CAPITAL = (characters.character_ids([chr(a + i) for i in range(26)], 3)[:, 1] for a in (ord("a"), ord("A")))
_UPPER, _LOWER = np.arange(characters.VOCABULARY), np.arange(characters.VOCABULARY)
_UPPER[_SMALL], _LOWER[_CAPITAL] = _CAPITAL, _SMALL


def augment(example: Example, random: np.random.Generator) -> Example:
    page, targets = drop_childless(example, random.uniform(0, 0.15), random)
    page = move(page, random)._replace(characters=perturb_text(page.characters, random))
    if page.meanings.size:
        understood = random.random((len(page.meanings), 1)) >= (1 if random.random() < 0.05 else 0.1)
        page = page._replace(meanings=np.where(understood, page.meanings, 0))
    return Example(page, targets)


def distort(example: Example, random: np.random.Generator) -> Example:
    """Stronger changes, for small data sets: whole fields go, and the page stretches unevenly."""
    page, targets = drop_fields(example, random.uniform(0, 0.25), random)
    return Example(warp(page, random), targets)


def crop(example: Example, most_nodes: int, random: np.random.Generator) -> Example:
    """A band of a page that has too many nodes. The top and the bottom are as likely to be in it as the middle."""
    count = len(example.page.labels)
    if count <= most_nodes:
        return example
    first = np.clip(random.integers(-most_nodes // 2, count - most_nodes // 2), 0, count - most_nodes)
    return example.take((np.arange(count) >= first) & (np.arange(count) < first + most_nodes))


def drop_childless(example: Example, share: float, random: np.random.Generator) -> Example:
    """Leave fields unfilled and words unread."""
    parents = example.targets.parents
    kept = random.random(len(parents)) >= share
    kept[parents[parents >= 0]] = True
    return example.take(kept)


def drop_fields(example: Example, share: float, random: np.random.Generator) -> Example:
    """Drop entities other than headers, with their children."""
    parents, labels, *_ = example.targets
    gone = (random.random(len(labels)) < share) & (labels != LABEL_INDEX["header"])
    return example.take(~(gone | ((parents >= 0) & gone[parents]).any(axis=1)))


def warp(page: Page, random: np.random.Generator) -> Page:
    """Stretch each band of the page by a factor of its own. Columns stay aligned, and lines keep their height."""

    inset = np.minimum(page.boxes[:, 3:] - page.boxes[:, 1:2], 1) * (0, 0.5, 0, -0.5)
    places = np.hstack([page.boxes + inset, page.boxes[:, borders.SIDES] + page.borders])
    for axis, (bands, spread) in enumerate(((5, 0.35), (15, 0.3))):
        own = np.append(range(4), borders.SIDES) % 2 == axis
        knots = np.linspace(0, places[:, axis:4:2].max(initial=1), bands + 1)
        stretched = np.cumsum([0, *(knots[1] * np.exp(random.normal(0, spread, bands)))])
        places[:, own] += np.interp(places[:, own], knots, stretched - knots)
    boxes = places[:, :4] - inset
    return page._replace(boxes=boxes, borders=places[:, 4:] - boxes[:, borders.SIDES])


def move(page: Page, random: np.random.Generator) -> Page:
    """Stretch each axis, skew slightly, pad or trim heights as OCR engines do, and jitter. The lines follow."""
    boxes = page.boxes
    stretch, height = np.exp(random.uniform(-1, 1, 2) * (0.3, 0.15)), np.exp(random.uniform(-0.2, 0.2))
    centres = geometry.turn((boxes[:, :2] + boxes[:, 2:]) / 2, random.normal(0, 0.4)) * stretch
    sizes = (boxes[:, 2:] - boxes[:, :2]) * stretch
    unpadded = np.hstack([centres - sizes / 2, centres + sizes / 2])
    lines = unpadded[:, borders.SIDES] + page.borders * stretch[borders.SIDES % 2]
    sizes[:, 1] += np.minimum(sizes[:, 1], 1.2) * (height - 1)
    jitter = random.normal(0, random.uniform(0, 0.08), boxes.shape)
    moved = np.hstack([centres - sizes / 2, centres + sizes / 2]) + jitter
    moved[:, 2:] = np.maximum(moved[:, :2], moved[:, 2:])
    lines = (lines - moved[:, borders.SIDES]) / geometry.unit(moved)
    return page._replace(boxes=geometry.normalise(moved), borders=lines)


def perturb_text(ids: Int[np.ndarray, "nodes length"], random: np.random.Generator) -> Int[np.ndarray, "nodes length"]:
    """Change the case, lose final colons, and hide characters: a few, or most, as in an unknown language."""
    case, colons, foreign = random.random(3)
    ids = (_UPPER[ids] if case < 0.1 else ids).copy()
    if case > 0.9:
        ids[:, 2:] = _LOWER[ids[:, 2:]]
    if colons < 0.2:
        nodes, places = np.nonzero((ids[:, 2:-1] == _COLON) & (ids[:, 3:] == _END))
        ids[nodes, places + 2], ids[nodes, places + 3] = _END, 0
    hidden = random.random(ids.shape) < (0.8 if foreign < 0.1 else 0.1)
    return np.where(hidden, characters.ANONYMOUS[ids], ids)


def hide_graphics(example: Example, chance: float, random: np.random.Generator) -> Example:
    """Make a page like one from another source: without lines and shades or, with the same chance, without type."""
    page, (undrawn, plain) = example.page, random.random(2) < chance
    shown = np.arange(page.style.shape[1]) >= borders.WEIGHT * undrawn
    shown[borders.WEIGHT :] = not (plain or (undrawn and random.random() < 0.7))
    lines = np.tile(borders.NO_BORDERS, (len(page.labels), 1)) if undrawn else page.borders
    return example._replace(page=page._replace(borders=lines, style=page.style * shown))


def hide_labels(example: Example, chance: float, random: np.random.Generator) -> Example:
    """Hide a page's labels with some chance; now and then some classes stay, as a PDF's filled fields do.

    Where the labels to predict differ from those to be given, either are shown.
    """
    if random.random() >= chance:
        given, wanted = example.page.labels, example.targets.labels
        if (given != wanted).any() and random.random() < 0.5:
            return example._replace(page=example.page._replace(labels=np.where(wanted == UNKNOWN, given, wanted)))
        return example
    kept = random.choice([0, 0.6, 1], UNKNOWN + 1)
    if chance == 1 or random.random() >= 0.12:
        kept[:] = 0
    hidden = random.random(len(example.page.labels)) >= kept[example.page.labels]
    return example._replace(page=example.page._replace(labels=np.where(hidden, UNKNOWN, example.page.labels)))
