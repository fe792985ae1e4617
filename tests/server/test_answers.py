import json
from dataclasses import replace

from jaxlink import JaxlinkError
from jaxlink.inference.fields.extractor import Extractor
from jaxlink.server import answers, view
from jaxlink.server.messages import Task
from tests.making import SMALL
from tests.server.serving import content


def test_a_record_that_fails_is_no_success(monkeypatch):
    def fail(extractor, pages):
        raise JaxlinkError("the pattern takes too long")

    monkeypatch.setattr(Extractor, "record", fail)
    answer = answers.answer(lambda pages, given: pages, 1, Task("csv", "a", content(), b'fields.a.keys = ["A"]'))
    assert (answer.status, json.loads(answer.body)["detail"]) == (422, "a: the pattern takes too long")


def test_a_page_whose_picture_is_broken_is_shown_as_text():
    assert view.of([replace(SMALL, image=b"broken")], None, None, {}) == view.of([SMALL], None, None, {})
