import re
from dataclasses import replace

import pytest

from jaxlink import Entity, Link
from tests import tables
from tests.making import SMALL
from tests.server.serving import TOKEN, content, post

pytestmark = pytest.mark.slow

MARKUP = '<img src="x" onerror="document.title = 1">'
FIRST = replace(
    SMALL,
    entities=(
        *SMALL.entities,
        Entity(10, "Urgent", (30, 120, 70, 132), "question"),
        Entity(11, "☑", (10, 120, 22, 132), "answer"),
        Entity(12, MARKUP, (80, 90, 300, 102), "answer"),
    ),
    links=(Link(4, 7), Link(7, 2), Link(9, 1, 0.6), Link(10, 11), Link(3, 12, 0.3)),
)
DOCUMENT = content(FIRST, tables.page(pairs=[("Total", "25.00")], number=2))
UPLOAD = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": DOCUMENT}


@pytest.fixture
def page(tab, service):
    """No test may end with a script's error, a breach of the content policy, or a request to another place."""
    faults = []
    tab.on("pageerror", faults.append)
    tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    tab.set_default_timeout(120_000)
    yield tab
    assert (faults, tab.refused) == ([], [])


def tab_to(page, selector):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator(f"{selector}:focus").count():
            return
    pytest.fail(f"Tab does not reach {selector}")


def test_a_document_is_read_checked_and_downloaded_by_keyboard(page, service):
    page.on("filechooser", lambda chooser: chooser.set_files(UPLOAD))  # It takes effect only after a moment.
    assert "default-src 'none'" in page.goto(service.url).headers["content-security-policy"]
    tab_to(page, "#choose")
    page.keyboard.press("Enter")
    page.get_by_role("alert").get_by_text("needs its token").wait_for()
    page.keyboard.type(TOKEN + "\n")
    page.locator("#result").wait_for()
    assert page.get_by_role("status").inner_text() == "a.jsonl: 4 pairs, 1 tick box and 1 table on 2 pages; 2 doubtful."
    assert page.locator("#items .value").all_inner_texts() == [MARKUP, '3/4"', "007", "☒ ticked"]

    tab_to(page, "[download$=xlsx]")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.path().read_bytes() == post(service, DOCUMENT, "a.jsonl", to="xlsx").content

    tab_to(page, "#next")
    page.keyboard.press("Enter")
    assert page.locator("#items :is(th, td)").all_inner_texts() == [*tables.HEADER, *tables.ROWS[0], *tables.ROWS[1]]
    assert page.locator("#picture line.grid").count() == 5 + 4
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowUp")
    tab_to(page, ".doubtful li")
    page.keyboard.press("ArrowDown")
    assert page.locator("li:focus .value").inner_text() == '3/4"'
    assert page.locator(".mark.chosen .value").get_attribute("y") == "58.2"

    tab_to(page, "#schema")
    page.keyboard.type("invoice")
    page.locator("#fields li", has_text="25.00").focus()
    assert page.locator("#page").input_value().startswith("Page 2")


def test_a_clerk_settles_a_date_with_an_uploaded_schema(page, service, tmp_path):
    dated = replace(SMALL, entities=(*SMALL.entities, Entity(10, "3/4/2026", (80, 900, 130, 912), "answer")))
    (schema := tmp_path / "own.toml").write_text('fields.day = {keys = ["Shift"], type = "date"}')
    page.goto(service.url)
    page.get_by_label("Token").fill(TOKEN)
    page.locator("#file").set_input_files(UPLOAD | {"buffer": content(replace(dated, links=(Link(3, 10),)))})
    page.locator("#result").wait_for()
    page.locator("#schema").select_option("/own")
    assert page.get_by_role("status").inner_text() == "Choose the schema's file to read a.jsonl."
    assert page.locator("#result, #downloads a").evaluate_all("all => all.map(one => one.hidden)") == [True]
    page.get_by_label("Schema file").set_input_files(schema)
    page.get_by_role("status").get_by_text("The fields need checking.").wait_for()
    page.get_by_label("Locale").fill("en_GB")
    page.keyboard.press("Enter")
    page.locator("#fields .rows li", has_text="2026-04-03").click()
    assert 0 < page.locator(".mark.chosen").bounding_box()["y"] < page.viewport_size["height"]


def test_the_example_shows_and_errors_come_in_words(page, service):
    page.goto(service.url)
    page.get_by_label("Token").fill("wrong")
    page.get_by_text("Try the example").click()
    page.get_by_role("alert").get_by_text("The token is wrong").wait_for()
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("status").get_by_text("example.pdf: ").wait_for()
    assert page.locator("#picture image").get_attribute("href").startswith("data:image/jpeg")
    dropped = "() => { const t = new DataTransfer(); t.items.add(new File(['?'], '<b>a</b>')); return t }"
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(dropped)})
    page.get_by_role("alert").get_by_text("<b>a</b>: unknown kind of file").wait_for()
    assert page.locator("#result").is_hidden()


def test_the_openapi_page_works_without_a_network(page, service):
    page.goto(service.url + "/docs")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(TOKEN)
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    for route in ("/predict", "/extract"):
        block = page.locator(".opblock", has_text=route)
        block.get_by_text(route).click()
        block.get_by_role("button", name="Try it out").click()
        block.locator("input[type=file]").set_input_files(UPLOAD)
        block.get_by_role("button", name="Execute").click()
        assert block.locator(".live-responses-table .response .response-col_status").inner_text() == "200"
        assert not re.search(r"(given|language|locale)=\w", block.locator(".curl-command").inner_text())
