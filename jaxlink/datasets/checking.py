"""What would spoil training on a set of pages. Each finding names its file and its entity."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from jaxlink.datasets import catalogue, preprocessing
from jaxlink.document.form import LABELS, Entity, Form

NO_LINKS = (
    "the training data has no links. Copies of FUNSD on model hubs often lack them; "
    f"the original is at {catalogue.FUNSD_URL}"
)


def has_links(form: Form) -> bool:
    return any(link.parent != link.child for link in form.links)


def named(entity: Entity) -> str:
    return f"entity {entity.id!r} ({entity.text[:30]!r})"


def counts(forms: Sequence[Form]) -> dict[str, int]:
    labels = Counter(entity.label or "no label" for form in forms for entity in form.entities)
    return {
        "documents": len(set(map(preprocessing.document, forms))),
        "pages": len(forms),
        "entities": labels.total(),
        **{f"  {label}": labels[label] for label in dict.fromkeys((*LABELS, *labels))},
        "links": sum(len(form.links) for form in forms),
        "words in no entity": sum(len(form.words) for form in forms),
    }


def unknown_classes(form: Form) -> Iterator[str]:
    for entity in form.entities:
        if entity.label not in (*LABELS, None):
            yield (
                f"{form.title}: {named(entity)} has the label {entity.label!r}, not one of {', '.join(LABELS)}; "
                f"map it under [data.classes] in the config"
            )


def oddities(form: Form) -> Iterator[str]:
    """What training copes with, but is seldom meant."""
    entities = {entity.id: entity for entity in form.entities}
    if not has_links(form):
        yield f"{form.title}: has no links" + ("" if entities else " or entities, and is left out")
    unlabelled = () if form.partial else (entity for entity in form.entities if entity.label is None)
    yield from (f"{form.title}: {named(entity)} has no label" for entity in unlabelled)
    if entities and not any(entity.text.strip() for entity in form.entities):
        yield f"{form.title}: no entity has any text"
    for link in preprocessing.backwards(form):
        ends = f"{named(entities[link.parent])} to {named(entities[link.child])}"
        yield f"{form.title}: the link from {ends} runs backwards; training turns it round"


def _content(form: Form) -> bytes:
    """The same for two annotations of a page, whatever their ids, labels, order and unit."""
    words = sorted(word for entity in form.entities for word in entity.text.split())
    words += [word.text for word in form.words]
    return hashlib.sha256(ascii(sorted(words) or form.boxes()).encode()).digest()


def repeats(splits: Mapping[str, Sequence[Form]]) -> Iterator[tuple[str, bool]]:
    """Each page that repeats an earlier one, and whether the two are in different splits."""
    seen: dict[bytes, dict[str, Form]] = defaultdict(dict)
    for split, forms in splits.items():
        for form in (form for form in forms if form.entities):
            same = seen[_content(form)]
            # Two fills of one blank page may happen to be alike.
            if same and not (form.partial and all(other.title == form.title for other in same.values())):
                first = next((other for other in same if other != split), split)
                yield f"{form.title}, in {split}, is the same page as {same[first].title}, in {first}", first != split
            same.setdefault(split, form)
