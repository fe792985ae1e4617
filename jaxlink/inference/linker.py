"""The one prediction path, shared by `predict`, `eval` and validation."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, overload

import jax

from jaxlink.config import PAPER_RULES, Config
from jaxlink.document import tokens
from jaxlink.document.form import Form, Given
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.graph.lexicon import Lexicon
from jaxlink.graph.rules import Rule
from jaxlink.inference.calibration import calibrate
from jaxlink.inference.continuation import continue_tables
from jaxlink.inference.grouping import group_words
from jaxlink.inference.linking import link_entities
from jaxlink.inference.network import Network
from jaxlink.io.scans import scan
from jaxlink.models import checkpoint
from jaxlink.models.architecture import BUILT_IN, Architecture, Custom

if TYPE_CHECKING:
    import flax.linen as nn

_PAGES_AT_ONCE = 512


class Linker:
    """A trained model: it adds to a form whatever the form lacks of entities, labels and links."""

    def __init__(self, card: checkpoint.Card, weights: checkpoint.Weights, custom: Custom = BUILT_IN) -> None:
        _check_custom(card, custom)
        self.card, self.custom = card, custom
        self.weights = jax.device_put(weights)
        self.lexicon = Lexicon.restore(weights.get("lexicon"))

    @classmethod
    def load(
        cls, model: str | Path = "default", module: "nn.Module | None" = None, rules: Mapping[str, Rule] | None = None
    ) -> "Linker":
        """Open a run folder, a model folder or a bundled model. Pass the `module` and `rules` it was trained with."""
        return cls(*checkpoint.load(model), Custom.of(module, rules))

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
        return self.complete([self.visible(form, given) for form in forms])

    def visible(self, form: Form, given: Given | None) -> Form:
        """What the model gets to see of a form, or an error if that is too little for it."""
        if given == "scan" and not form.scanned:
            form = scan(form)
        form = form.renamed(self.card.config.data.classes).given(given)
        if form.level != "labels" and not self.card.predicts_labels:
            raise JaxlinkError(f"{form.title}: this model needs entities with labels, as it predicts only links")
        if form.words and "grouping" not in self.weights:
            raise JaxlinkError(f"{form.title}: this model needs entities, as it was not trained to group words")
        if form.words:
            with blaming(form.title):
                tokens.check_count(form.words + form.fixed_words())
        return form

    def complete(self, visible: Sequence[Form]) -> list[Form]:
        """The second half of `predict`, for forms that `visible` has given."""
        parts = (visible[start : start + _PAGES_AT_ONCE] for start in range(0, len(visible), _PAGES_AT_ONCE))
        return list(continue_tables(chain.from_iterable(map(self._steps, parts))))

    def _steps(self, given: Sequence[Form]) -> list[Form]:
        pages = group_words(given, self.network("grouping"))
        pages = link_entities(pages, self.network("linking"), self.card)
        return calibrate(pages, given, self.card.calibration)

    def network(self, stage: str) -> Network:
        """The `linking` or the `grouping` network."""
        return Network(architecture_of(stage, self.card.config, self.custom), self.weights.get(stage, {}), self.lexicon)


def architecture_of(stage: str, config: Config, custom: Custom) -> Architecture:
    """A user's module and rules are for linking. Words are always grouped by the built-in network."""
    return Architecture.of(config, custom) if stage == "linking" else Architecture.of(config.grouping)


def _check_custom(card: checkpoint.Card, custom: Custom) -> None:
    """A model folder holds no code, so the caller must bring what the model was trained with."""
    needed = [f"rules={{{name!r}: ...}}" for name in card.custom_rules if name not in custom.rules]
    if card.custom_module and custom.module is None:
        needed.insert(0, f"module={card.custom_module}(...)")
    if needed:
        raise JaxlinkError(
            f"this model was trained with your own code; in Python, pass Linker.load {', '.join(needed)}"
        )
    if new := sorted(custom.rules.keys() - {*card.custom_rules, *card.config.graph.rules, *PAPER_RULES}):
        raise JaxlinkError(f"this model has no weights for the rule {new[0]!r}; pass it to train first")
