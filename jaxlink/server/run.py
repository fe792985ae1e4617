"""The service from its start to its stop."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn

from jaxlink.errors import blaming
from jaxlink.server.access import Access
from jaxlink.server.app import application
from jaxlink.server.limits import Limits
from jaxlink.server.messages import Setup
from jaxlink.server.pool import Pool


def serve(setup: Setup, host: str, port: int, access: Access, limits: Limits, note: Callable[[str], None]) -> None:
    """Answer until SIGINT or SIGTERM, and then finish the requests that have come."""
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # It quotes the bytes that it cannot parse.
    with blaming(f"{host}:{port}"):
        listener = _bound(host, port)
    with listener:
        asyncio.run(_run(Pool(setup, limits, note), listener, access, limits, note))


def _bound(host: str, port: int) -> socket.socket:
    """A port that is taken shows before the model loads. Of a name's addresses, IPv4 comes first."""
    family, kind, protocol, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    listener = socket.socket(family, kind, protocol)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind(address)
    return listener


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are left to `_run`. From Python 3.12 on, Uvicorn's own forced stop waits for every connection."""
        yield


async def _run(
    pool: Pool, listener: socket.socket, access: Access, limits: Limits, note: Callable[[str], None]
) -> None:
    server = _Server(_config(pool, access, limits))
    serving = asyncio.create_task(_serve(server, pool, listener, note))

    def stop(number: int, _: object) -> None:
        at_once = not server.started or (server.should_exit and number == signal.SIGINT)
        server.should_exit = True
        if at_once and not serving.done():
            serving.get_loop().call_soon_threadsafe(serving.cancel)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    note(f"Loading the model in {limits.workers} worker{'s' * (limits.workers > 1)}")
    await asyncio.wait([serving])
    # What a second Ctrl-C has left is cancelled before the workers end, so that no file is blamed.
    requests = [request for request in server.server_state.tasks if request.cancel()]
    await pool.stop()
    await asyncio.gather(*requests, return_exceptions=True)
    if not serving.cancelled():
        serving.result()
    note("Stopped")


async def _serve(server: _Server, pool: Pool, listener: socket.socket, note: Callable[[str], None]) -> None:
    await pool.start()
    host, port, *_ = listener.getsockname()
    with blaming(f"{host}:{port}"):
        listener.listen()
    note(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}")
    await server.serve([listener])


def _config(pool: Pool, access: Access, limits: Limits) -> uvicorn.Config:
    return uvicorn.Config(
        application(pool, access, limits),
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # By then every request has its answer, and only a client that does not read it can be left.
        timeout_graceful_shutdown=3 * limits.seconds + 5,
    )
