import random

import numpy as np

import jaxlink
from benchmarks import filled
from jaxlink.datasets.filled import blanks, filling, plan
from jaxlink.datasets.filled.space import holds_middle
from tests.datasets.blanks import application, table
from tests.io.pdf.making import saved


def test_a_flattened_page_reads_as_its_labels_say(tmp_path):
    path = saved(tmp_path, table())
    filled.main([path], tmp_path / "out")
    (page,), (gold,) = (jaxlink.read(tmp_path / "out" / f"form-1.{suffix}") for suffix in ("pdf", "json"))
    assert not page.entities
    assert sum(entity.label == "answer" for entity in gold.entities) > 2
    for entity in gold.entities:
        assert " ".join(word.text for word in page.words if holds_middle(entity.box, word.box)) == entity.text


def test_a_scan_has_ink_where_its_labels_are_and_more_in_a_ticked_box(tmp_path):
    path = saved(tmp_path, application())
    planned = plan.plan(*blanks.read_blanks(path))
    fills = (filling.fill(planned, str(seed)) for seed in range(20))
    fill = next(own for own in fills if any(words[0].text == "☒" for words in own.written.values()))
    gold, chance = filling.labelled(planned, filling.printed(planned), fill.written), random.Random(0)
    image, seen = filled.scanned(filled.flattened(path, 1, fill, chance), gold, chance)
    ink = {entity.text: (np.asarray(image.crop(entity.box)) < 150).mean() for entity in seen.entities}
    assert min(ink.values()) > 0.02
    assert ink["☒"] > ink["☐"] + 0.05
