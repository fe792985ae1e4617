import pytest

import jaxlink
from benchmarks.expected import load
from jaxlink.evaluation.metrics import plain


@pytest.mark.slow
def test_every_paper_prints_what_it_is_expected_to_give(tmp_path):
    pytest.importorskip("playwright")
    from benchmarks.papers import printing

    if not printing.chromium():
        pytest.skip("needs chromium on the PATH, or in CHROMIUM")
    printing.build(tmp_path)
    papers = {name: record for name, record in load(tmp_path).items() if name.endswith(".pdf")}
    assert len(papers) == len(list(printing.PAGES.glob("*.html")))
    for name, record in papers.items():
        (form,) = jaxlink.read(tmp_path / name)
        printed = plain("".join(word.text for word in form.fixed_words() + form.words))
        words = [word for texts in (*record.pairs, *record.items) for text in texts for word in text.split()]
        assert words and [word for word in words if plain(word) not in printed] == [], name
        assert {"number", "date", "total", "vendor"} <= set(record.fields), name
