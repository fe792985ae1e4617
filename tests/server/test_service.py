import io
import json
import signal
import socket
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import replace
from http.client import HTTPConnection

import psutil
import pytest
import requests
from PIL import Image

from benchmarks.service import Case, load, running
from jaxlink.server import example
from tests.io.pdf.making import document, parsed, text
from tests.making import EXAMPLE, SMALL
from tests.server.serving import SIGNED, content, post, request, standing_in, until

pytestmark = pytest.mark.slow

SCHEMA = '[fields.lot]\nkeys = ["Lot No"]\n'
MULTIPART = SIGNED | {"Content-Type": "multipart/form-data; boundary=b"}
OPENING = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'


def refusal(answer):
    return answer.status_code, answer.json()["detail"]


def saved(file):
    file.save(target := io.BytesIO())
    return target.getvalue()


def test_it_gives_what_the_commands_give(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf := example.pdf())
    (tmp_path / "b.png").write_bytes(scan := EXAMPLE.read_bytes())
    with running("--workers", "1") as real:
        assert request(real, "GET", "/health").json() == {"status": "ok", "workers": 1}
        for name, file in (("a.pdf", pdf), ("b.png", scan)):
            printed = cli("predict", name, "--min-score", "0.5").stdout
            assert post(real, file, name, headers={}, min_score=0.5).json() == [json.loads(printed)]
        for to in ("json", "csv", "xlsx"):
            cli("extract", "a.pdf", "--schema", "invoice", "--out", f"record.{to}")
            answer = post(real, pdf, "a.pdf", "/extract", schema="invoice", to=to)
            assert answer.content == (tmp_path / f"record.{to}").read_bytes()
        for to in ("csv", "xlsx"):
            cli("predict", "a.pdf", "--to", to, "--out", "out")
            assert post(real, pdf, "a.pdf", to=to).content == (tmp_path / f"out/a.{to}").read_bytes()


def test_a_schema_is_built_in_or_uploaded_and_never_a_path(service, tmp_path):
    uploaded = post(service, path="/extract", files={"schema": ("own.toml", SCHEMA)})
    assert uploaded.json()["fields"]["lot"]["value"] == "007"
    assert post(service, path="/extract", schema=SCHEMA).json() == uploaded.json()
    (tmp_path / "own.toml").write_text(SCHEMA)
    assert "or an uploaded TOML file" in refusal(post(service, path="/extract", schema=tmp_path / "own.toml"))[1]
    assert refusal(post(service, path="/extract", schema="a = "))[1].startswith("the schema: broken TOML")


def test_an_upload_leads_to_no_local_image(service, tmp_path):
    Image.new("RGB", (200, 200), "red").save(image := tmp_path / "page.png")
    naming = content(replace(SMALL, source=str(image), name=image.name))
    alone = post(service, path="/view").json()["pages"][0]["picture"]
    assert post(service, naming, tmp_path / "page.json", "/view").json()["pages"][0]["picture"] == alone


def test_bad_requests_get_one_sentence(service):
    assert refusal(post(service, b"")) == (422, "small.json: the file is empty")
    assert refusal(post(service, path="/extract")) == (422, "schema: Field required")
    assert refusal(post(service, min_score="nan"))[0] == 422
    assert refusal(request(service, "POST", "/predict", headers=SIGNED)) == (422, "file: send it as a multipart file")
    assert refusal(request(service, "POST", "/predict", headers=MULTIPART, data=b"private"))[0] == 400
    assert [line.split()[0] for line in service.log.read_text().splitlines()] == ["Loading", "Serving"]


def test_no_file_or_field_is_passed_over(service):
    two = [("file", (name, content())) for name in "ab"]
    answer = request(service, "POST", "/predict", headers=SIGNED, files=two)
    assert refusal(answer) == (422, "file: send only one in each request")
    assert refusal(post(service, to=["csv", "json"]))[0] == 422
    assert refusal(post(service, path="/predict?to=csv"))[1] == "to: send it as a field of the form, not in the URL"
    assert post(service, path="/predict?trace=1", language=["ru", "ar"]).ok
    described = request(service, "GET", "/openapi.json").json()["components"]["schemas"]
    for route in ("predict", "extract"):
        status, detail = refusal(post(service, path=f"/{route}", languages="ru"))
        assert (status, detail.split(";")[0]) == (422, "unknown field 'languages'")
        assert set(detail.split("takes ")[1].split(", ")) == set(described[f"Body_{route}_{route}_post"]["properties"])


@pytest.mark.parametrize("name", ['3/4" 発票\n100%20.json', "./s3://a//b", "-"])
def test_a_name_comes_back_as_it_was_sent(service, name):
    nameless = content(replace(SMALL, source=""))
    assert post(service, nameless, name).json()[0]["source"] == name
    assert post(service, nameless, name, "/extract", schema=SCHEMA).json()["source"] == name


def test_a_file_that_is_read_in_part_is_no_success(service):
    file = document(text("First"))
    file.add_blank_page().Contents = file.make_stream(b"not compressed", Filter=parsed("/FlateDecode"))
    answer = post(service, saved(file), "a.pdf")
    assert refusal(answer)[1].startswith("a.pdf: page 2: ")
    assert (answer.status_code, [page["page"] for page in answer.json()["result"]]) == (422, [1])


def test_the_token_and_the_names_are_checked(service):
    assert post(service, headers={}).headers["WWW-Authenticate"] == "Bearer"
    foreign = ({"Host": "other.test"}, {"Origin": "http://other.test"}, {"Host": "forms.test"})
    assert [post(service, headers=SIGNED | headers).status_code for headers in foreign] == [403, 403, 200]
    assert request(service, "GET", "/", headers=foreign[0]).status_code == 403


def test_size_is_limited_whether_it_is_declared_or_not(service):
    too_large = (413, "the upload is over the limit of 1 MB")
    assert refusal(post(service, bytes(20 << 20), headers=SIGNED | {"Connection": "close"})) == too_large
    chunks = iter([OPENING, *[bytes(2**16)] * 40])
    assert refusal(request(service, "POST", "/predict", headers=MULTIPART, data=chunks)) == too_large


def test_pages_are_limited(service):
    file, tiff, blank = document(), io.BytesIO(), Image.new("L", (50, 50))
    file.pages.extend([file.pages[0]] * 3)
    blank.save(tiff, "TIFF", save_all=True, append_images=[blank] * 3)
    for long in (saved(file), tiff.getvalue(), content(*[SMALL] * 4)):
        assert refusal(post(service, long, "long")) == (422, "long: has 4 pages; the limit is 3")


def test_a_full_queue_refuses_at_once(service, tmp_path):
    gates = [tmp_path / "1.gate", tmp_path / "2.gate"]
    with ThreadPoolExecutor() as threads:
        held = [threads.submit(post, service, name=gate) for gate in gates]
        until(lambda: all(gate.exists() for gate in gates))
        (refused,), waiting = wait([threads.submit(post, service) for _ in range(2)], return_when=FIRST_COMPLETED)
        health = request(service, "GET", "/health")
        for gate in gates:
            gate.unlink()
    assert (refused.result().status_code, refused.result().headers["Retry-After"]) == (503, "1")
    assert [health.status_code] + [job.result().status_code for job in (*held, *waiting)] == [200] * 4


def test_a_crash_or_a_hang_costs_only_its_request_and_leaves_nothing(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    with (
        standing_in("--workers=2", "--max-seconds=3", TMPDIR=str(temporary)) as service,
        ThreadPoolExecutor() as threads,
    ):
        stalled = HTTPConnection(service.url.removeprefix("http://"))
        stalled.request("POST", "/predict", OPENING, MULTIPART | {"Content-Length": "999"})
        hanging = threads.submit(post, service, name=tmp_path / "private.gate")
        until((tmp_path / "private.gate").exists)
        assert post(service).ok
        assert refusal(post(service, b"private", "crash"))[1].startswith("crash: crashed its reader")
        assert refusal(hanging.result()) == (422, f"{tmp_path}/private.gate: took longer than the limit of 3 seconds")
        assert stalled.getresponse().status == 408
        until(lambda: request(service, "GET", "/health").json().get("workers") == 2)
        assert post(service).ok
        assert not list(temporary.glob("*/*"))
        assert service.log.read_text().count("starting another") == 2
        assert "private" not in service.log.read_text()
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("forced", [False, True])
def test_it_finishes_its_requests_when_told_to_stop_unless_it_is_told_twice(tmp_path, forced):
    def refuses():
        try:
            return not request(service, "GET", "/health")
        except requests.ConnectionError:
            return True

    with standing_in("--workers=1") as service, ThreadPoolExecutor() as threads:
        held = threads.submit(post, service, name=(gate := tmp_path / "a.gate"))
        until(gate.exists)
        (worker,) = psutil.Process(service.process.pid).children()
        for process in (service.process, worker):
            process.send_signal(signal.SIGTERM)
        until(refuses)
        if forced:
            service.process.send_signal(signal.SIGINT)
        else:
            gate.unlink()
        assert held.result().status_code == (503 if forced else 200)
        assert (service.process.wait(), worker.is_running()) == (0, False)
        assert service.log.read_text().splitlines()[2:] == ["Stopped"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_the_benchmark_tells_whether_requests_were_finished(tmp_path, monkeypatch, stop):
    (file := tmp_path / "a.json").write_bytes(content())
    with standing_in("--workers=1", JAXLINK_TOKEN="", TMPDIR=str(tmp_path)) as service:
        case = Case("predict", file, {}, post(service, name=file).json())
        monkeypatch.setattr(service.process, "terminate", lambda: service.process.send_signal(stop))
        rows, sound = load(service, [case], clients=4, seconds=0.3)
    assert sound == (stop == signal.SIGTERM)
    assert ("right" if sound else "unanswered") in dict(rows)["of those, under way at SIGTERM"]


def test_a_port_that_is_taken_is_one_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli("serve", "--port", port).stderr == f"error: 127.0.0.1:{port}: Address already in use\n"
