"""The loop of docs/teaching.md, and fine-tuning on users' files."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import jaxlink
from benchmarks.family import card
from jaxlink import Linker
from jaxlink.io.formats.label_studio import tasks
from jaxlink.models import checkpoint
from tests.datasets.blanks import application
from tests.making import ROOT, TINY, pdf, save_json

pytestmark = pytest.mark.slow


def export(name, seeds):
    """What a person would submit: each page with its true boxes and links."""
    done = [tasks.dump(card(seed)) for seed in seeds]
    save_json(Path(name), [{"data": task["data"], "annotations": task["predictions"]} for task in done])


def test_the_commands_of_the_manual_halve_the_errors_from_five_pages(cli):
    Path("scans").mkdir()
    Path("scans/a.pdf").write_bytes(pdf("BT /F 12 Tf 40 250 Td (Batch: 4471) Tj ET"))
    Path("blanks").mkdir()
    Path("blanks/form.pdf").write_bytes(application())
    export("export.json", range(5))
    export("test.json", range(5, 10))
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/teaching.md").read_text(encoding="utf-8"), re.DOTALL)
    results = [cli(*shlex.split(command)[1:]) for block in blocks for command in block.splitlines()]
    assert [result.exit_code for result in results] == [0] * 6
    assert Linker.load("runs/blanks").card.trained_on[-1].name == "blanks"
    assert "The fine-tuned model beats default with words given, on 1 held-out page." in results[2].stdout
    assert all(Path(name).stat().st_size > 50 for name in ("tasks/a.json", "report.html", "pairs/a.csv"))

    start, tuned = Linker.load(), Linker.load("runs/mine")
    before, after = (jaxlink.evaluate(linker, jaxlink.read("test.json"), "words").f1 for linker in (start, tuned))
    assert 100 - after < (100 - before) / 2
    changed = {s: checkpoint.digest(start.weights[s]) != checkpoint.digest(tuned.weights[s]) for s in start.weights}
    assert changed == {"linking": True, "grouping": True, "lexicon": False}
    assert "scores flatter it" in cli("eval", "--dataset", "export.json", "--model", "runs/mine").stderr


def test_own_class_names_are_mapped_and_remembered(cli, run, forms):
    names = {"question": "Field Name", "answer": "field_value"}
    for number, form in enumerate(forms[:6]):
        own = tuple(replace(e, label=names.get(e.label, e.label)) for e in form.entities)
        jaxlink.write(replace(form, entities=own), f"mine/{number}.json", "funsd")
    refused = cli("train", "--dataset", "mine", "--config", TINY)
    assert (refused.exit_code, "map it under [data.classes]" in refused.stderr) == (1, True)

    Path("mine.toml").write_text('[data.classes]\n"Field Name" = "question"\nFIELD_VALUE = "answer"\n')
    still = ("--set", "training.epochs=0", "--set", "grouping.training.epochs=0")
    trained = cli("train", "--dataset", "mine", "--init", run, "--config", "mine.toml", *still)
    assert f"does not beat {run}" in trained.stdout
    for more in ((), ("--model", run, "--config", "mine.toml")):
        report = json.loads(cli("eval", "--dataset", "mine", "--json", *more).stdout)
        assert (report["given"], report["scores"]["qa"]["right"] > 0) == ("labels", True)
    assert "not known whether" in cli("train", "--dataset", "mine/0.json", "--init", "runs/mine", *still).stdout
