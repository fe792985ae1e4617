from jaxlink import Entity, Form, Link


def page(*pairs, **settings):
    """A row for each (key, value) or (key, value, score). A value whose key is None stays unlinked."""
    entities, links = [], []
    for row, (key, value, *score) in enumerate(pairs):
        entities.append(Entity(2 * row + 1, value, (100, 20 * row, 200, 20 * row + 10), "answer"))
        if key is not None:
            entities.append(Entity(2 * row, key, (0, 20 * row, 90, 20 * row + 10), "question"))
            links.append(Link(2 * row, 2 * row + 1, *score))
    return Form(entities, links, **settings)
