"""The one prediction path, shared by `predict`, `eval` and validation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import overload

import jax
import numpy as np

from jaxlink import checkpoint, decoding, network, pieces, runtime
from jaxlink.calibration import Calibration
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.form import LABELS, Entity, Form, Given, Id, Link
from jaxlink.graph.nodes import encode_entities, encode_pieces
from jaxlink.settling import settle

_PAGES_AT_ONCE = 256


class Linker:
    """A trained model: it adds to a form whatever the form lacks of entities, labels and links."""

    def __init__(self, card: checkpoint.Card, weights: checkpoint.Weights) -> None:
        runtime.prepare()
        self.card = card
        self.weights = jax.device_put(weights)

    @classmethod
    def load(cls, model: str | Path = "default") -> "Linker":
        """Open a run folder, a model folder or a bundled model."""
        return cls(*checkpoint.load(model))

    def save(self, folder: str | Path) -> None:
        checkpoint.save(Path(folder), self.card, self.weights)

    @overload
    def predict(self, forms: Form, given: Given | None = None) -> Form: ...
    @overload
    def predict(self, forms: Iterable[Form], given: Given | None = None) -> list[Form]: ...
    def predict(self, forms: Form | Iterable[Form], given: Given | None = None) -> Form | list[Form]:
        """Link one page, or many in jitted batches. `given` hides from the model all that is richer than that level."""
        if isinstance(forms, Form):
            return self.predict([forms], given)[0]
        visible = [self.visible(form, given) for form in forms]
        linked = []
        for start in range(0, len(visible), _PAGES_AT_ONCE):
            batch = visible[start : start + _PAGES_AT_ONCE]
            for before, scored in zip(batch, self._score(self._group(batch)), strict=True):
                form = self._link(*scored, self.card.calibration.get(before.level, Calibration()))
                if before.words:
                    form = settle(form, {entity.id for entity in scored[0].entities if entity.label not in LABELS})
                linked.append(form)
        return linked

    def visible(self, form: Form, given: Given | None) -> Form:
        """What the model gets to see of a form, or an error if that is too little for it."""
        form = form.given(given)
        if form.level != "labels" and self.card.config.model.kind == "paper":
            raise JaxlinkError(f"{form.title}: the paper's model needs entities with labels")
        if form.words and "grouping" not in self.weights:
            raise JaxlinkError(f"{form.title}: this model needs entities, as it was not trained to group words")
        if form.words:
            with blaming(form.title):
                pieces.check_count(form.words + form.fixed_words())
        return form

    def candidates(self, forms: Sequence[Form], given: Given | None = None) -> list[set[tuple[Id, Id]]]:
        """For pages of entities, the (parent, child) ids that the model gets to choose from."""
        return [
            {(nodes[parent].id, child.id) for child, row in zip(nodes, scores.parents, strict=True) for parent in row}
            for _, nodes, scores in self._score([self.visible(form, given) for form in forms])
        ]

    def _group(self, forms: Sequence[Form]) -> list[Form]:
        """Turn loose words into entities. The words of existing entities are context, and join nothing."""
        stage, grouped = self.card.config.grouping, list(forms)
        loose = {index: pieces.cut(form.words, form.angle) for index, form in enumerate(forms) if form.words}
        context = {index: pieces.cut(forms[index].fixed_words(), forms[index].angle) for index in loose}
        encoded = [encode_pieces(loose[index] + context[index], stage.graph.characters) for index in loose]
        scored = network.score(self.weights.get("grouping", {}), stage, [page for page, _ in encoded])
        for (index, cut), (_, order), scores in zip(loose.items(), encoded, scored, strict=True):
            members: dict[tuple[int, float], list[pieces.Piece]] = defaultdict(list)
            free = np.array(order, int) < len(cut)
            apart = scores._replace(best=scores.best * free[:, None] * free[scores.parents])
            for piece, group, confidence in zip(order, *decoding.groups(apart), strict=True):
                if piece < len(cut):
                    members[group, float(confidence)].append(cut[piece])
            form = forms[index]
            taken = {str(entity.id) for entity in form.entities}
            ids = (number for number in count() if str(number) not in taken)
            entities = [pieces.entity(next(ids), own, form.angle, score=sure) for (_, sure), own in members.items()]
            grouped[index] = replace(form, entities=(*form.entities, *entities), words=())
        return grouped

    def _score(self, forms: Sequence[Form]) -> list[tuple[Form, list[Entity], decoding.Scores]]:
        """Each form, its entities in the order of its nodes, and what the linking network says of them."""
        config = self.card.config
        encoded = [encode_entities(form, config.graph.characters) for form in forms]
        scored = network.score(self.weights["linking"], config, [page for page, _ in encoded])
        return [
            (form, [form.entities[index] for index in order], scores)
            for form, (_, order), scores in zip(forms, encoded, scored, strict=True)
        ]

    def _link(self, form: Form, nodes: list[Entity], scores: decoding.Scores, calibration: Calibration) -> Form:
        parents, children, chances = decoding.links(scores, self.card.threshold)
        grouped = np.array([entity.score for entity in nodes])
        chances = calibration.apply(chances * grouped[parents] * grouped[children])
        links = [
            Link(nodes[parent].id, nodes[child].id, chance)
            for parent, child, chance in zip(parents.tolist(), children.tolist(), chances.tolist(), strict=True)
        ]
        guesses = zip(nodes, scores.labels.argmax(axis=1).tolist(), scores.labels.max(axis=1).tolist(), strict=True)
        labelled = {
            entity.id: replace(entity, label=LABELS[label], score=entity.score * chance)
            for entity, label, chance in guesses
            if entity.label not in LABELS
        }
        return replace(form, entities=tuple(labelled.get(e.id, e) for e in form.entities), links=tuple(links))
