import json
import shutil

import pytest

from jaxlink import JaxlinkError, Linker
from jaxlink.models import checkpoint
from tests.making import RELEASED, SMALL


@pytest.mark.parametrize("model", ["open", "research"])
def test_the_bundled_models_are_small(model):
    assert sum(file.stat().st_size for file in checkpoint.locate(model).iterdir()) < 10e6
    assert checkpoint.count_parameters(checkpoint.load(model)[1]) <= 5e6
    assert checkpoint.load_card(model).scores_labels


def test_the_research_model_names_its_terms():
    terms = {source.name: source.terms for source in checkpoint.load_card("research").trained_on}
    assert "non-commercial" in terms["funsd"]


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    folder = shutil.copytree(checkpoint.locate("default"), tmp_path / "model")
    (folder / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(JaxlinkError, match="weights.safetensors: is damaged"):
        Linker.load(folder)
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(JaxlinkError, match="has model format 99"):
        Linker.load(folder)


def test_the_default_model_is_open_and_learned_from_nothing_restricted(bundled):
    assert checkpoint.locate("default") == checkpoint.locate("open")
    assert [source.name for source in bundled.card.trained_on] == ["lexicon", "synthetic", "blank-forms"]


DAMAGE = {
    "empty": (lambda text: "", "model.json: broken JSON"),
    "cut": (lambda text: text[:200], "model.json: broken JSON"),
    "binary": (lambda text: "\xff\xfe\xfd" + text, "model.json: "),
    "a list": (lambda text: "[]", "model.json: is damaged"),
    "no config": (lambda text: '{"format": 1}', "model.json: config is missing"),
    "other labels": (lambda text: text.replace('"answer"', '"value"'), r"model.json: labels\[2\]"),
    "a threshold": (lambda text: text.replace('\n  "threshold": 0.5', '"threshold": 7'), "model.json: threshold"),
    "another width": (lambda text: text.replace('"width": 8', '"width": 16'), "weights do not fit"),
    "fewer layers": (lambda text: text.replace('"layers": 2', '"layers": 1'), "weights do not fit"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_description_is_named(tmp_path, name):
    file, (damage, message) = shutil.copytree(RELEASED / "model", tmp_path / "m") / "model.json", DAMAGE[name]
    file.write_text(damage(file.read_text()), encoding="latin-1")
    with pytest.raises(JaxlinkError, match=message):
        Linker.load(file.parent).predict(SMALL)
