"""Who may use the service: the names that it answers to, and its token."""

import hmac
import os
import re
import socket
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from jaxlink.errors import JaxlinkError, blaming
from jaxlink.server.messages import Answer, refusal

TOKEN_VARIABLE = "JAXLINK_TOKEN"

_TOKEN = re.compile(r"[!-~]{16,1024}")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    """Other names are not looked up, since what they stand for can change."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Access:
    names: frozenset[str] = frozenset()
    """Besides those of loopback, and the address that a request arrives at."""
    token: str | None = field(default=None, repr=False)

    @classmethod
    def of(cls, host: str, names: Iterable[str] = (), token_file: Path | None = None) -> Self:
        """For a service that is to listen on `host`."""
        token = _token(token_file)
        if token is None and not is_loopback(host):
            raise JaxlinkError(
                f"other machines may reach {host!r}, so it needs a token: set {TOKEN_VARIABLE}, or give --token-file"
            )
        own = () if is_loopback(host) else (host, socket.gethostname())
        return cls(frozenset(_name(name) or name.lower() for name in (*own, *names) if name), token)

    def refusal(self, method: str, headers: Mapping[str, str], address: str) -> Answer | None:
        """A GET needs no token, since all it can give is the service's own pages and its health."""
        host = headers.get("host", "").lower()
        name = _name(host)
        # A foreign site can point its own name at this machine, or have a browser post from its own page.
        if not name or not (is_loopback(name) or name in self.names or name == address):
            return refusal(403, "the Host header names another server; --allow-host adds a name")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            return refusal(403, "requests from the pages of another site are refused")
        if self.token and method not in ("GET", "HEAD"):
            scheme, _, sent = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(sent.strip().encode(), self.token.encode()):
                return refusal(401, "the token is missing or wrong; send it as Authorization: Bearer TOKEN")
        return None


def _name(host: str) -> str | None:
    """Without the port, which a tunnel or a container may have changed."""
    match = _HOST.fullmatch(host.lower())
    return match[1] or match[2] if match else None


def _token(file: Path | None) -> str | None:
    with blaming(file or TOKEN_VARIABLE):
        token = file.read_text(encoding="utf-8-sig") if file else os.environ.get(TOKEN_VARIABLE) or None
        if token is not None and not _TOKEN.fullmatch(token := token.strip()):
            raise JaxlinkError("a token needs 16 to 1,024 ASCII characters, and no spaces")
    return token
