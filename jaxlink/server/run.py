"""The service from its start to its stop."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable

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


async def _run(
    pool: Pool, listener: socket.socket, access: Access, limits: Limits, note: Callable[[str], None]
) -> None:
    starting = asyncio.create_task(pool.start())
    # Uvicorn has its own handlers while it runs, and calls these afterwards, when they do nothing.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: starting.done() or starting.get_loop().call_soon_threadsafe(starting.cancel))
    try:
        note(f"Loading the model in {limits.workers} worker{'s' * (limits.workers > 1)}")
        await asyncio.wait([starting])
        if not starting.cancelled():
            starting.result()
            server = uvicorn.Server(_config(pool, access, limits))
            host, port, *_ = listener.getsockname()
            with blaming(f"{host}:{port}"):
                listener.listen()
            note(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}")
            await server.serve([listener])
            await _cancel(set(server.server_state.tasks))
    finally:
        await pool.stop()
    note("Stopped")


async def _cancel(requests: set[asyncio.Task[None]]) -> None:
    """Those that a second Ctrl-C has left. They end before their workers do, so that no file is blamed."""
    for request in requests:
        request.cancel()
    await asyncio.gather(*requests, return_exceptions=True)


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
