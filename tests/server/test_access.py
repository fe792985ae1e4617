import platform

import pytest

from jaxlink.server import run
from jaxlink.server.access import Access
from tests.server.serving import SIGNED, TOKEN


@pytest.fixture(autouse=True)
def served(monkeypatch):
    """What the command would have served with. Nothing here opens a socket."""
    calls = []
    monkeypatch.delenv("JAXLINK_TOKEN", raising=False)
    monkeypatch.setattr(run, "serve", lambda setup, host, port, access, limits, note: calls.append((host, access)))
    return calls


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "forms.test", "127.0.0.1.forms.test"])
def test_another_address_needs_a_token(cli, served, host):
    result = cli("serve", "--host", host)
    assert (result.exit_code, served) == (1, [])
    assert "needs a token" in result.stderr


def test_windows_is_refused_in_words(cli, served, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    assert "does not run on Windows" in cli("serve").stderr
    assert served == []


def test_the_token_comes_from_a_file_or_the_environment(cli, served, tmp_path, monkeypatch):
    (tmp_path / "token").write_text(TOKEN + "\n")
    (tmp_path / "empty").write_text("\n")
    cli("serve")
    cli("serve", "--host", "192.0.2.1", "--token-file", "token")
    monkeypatch.setenv("JAXLINK_TOKEN", TOKEN[::-1])
    cli("serve")
    assert "16 to 1,024" in cli("serve", "--token-file", "empty").stderr
    tokens = [(host, access.token) for host, access in served]
    assert tokens == [("127.0.0.1", None), ("192.0.2.1", TOKEN), ("127.0.0.1", TOKEN[::-1])]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "LOCALHOST:9000"}, None),
        ({"host": "[::1]:8000", "origin": "http://[::1]:8000"}, None),
        ({"host": "192.0.2.1:8000"}, None),
        ({"host": "forms.test", "origin": "https://forms.test"}, None),
        ({}, 403),
        ({"host": "192.0.2.2"}, 403),
        ({"host": "localhost.other.test"}, 403),
        ({"host": "localhost:80@other.test"}, 403),
        ({"host": "localhost:8000", "origin": "http://localhost:3000"}, 403),
        ({"host": "localhost", "origin": "null"}, 403),
        ({"host": "localhost", "authorization": ""}, 401),
        ({"host": "localhost", "authorization": f"Basic {TOKEN}"}, 401),
        ({"host": "localhost", "authorization": f"Bearer {TOKEN[:-1]}é"}, 401),
    ],
)
def test_who_is_refused(headers, status):
    signed = {"authorization": SIGNED["Authorization"]}
    refused = Access(frozenset({"forms.test"}), TOKEN).refusal("POST", signed | headers, "192.0.2.1")
    assert (refused and refused.status) == status
