"""What every request passes first: access, the limits on the queue and on uploads, and the headers of its answer."""

import asyncio
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jaxlink.server.access import Access
from jaxlink.server.limits import Limits
from jaxlink.server.messages import Answer, refusal

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_STATUS_HEADERS = {401: {"www-authenticate": "Bearer"}, 408: {"connection": "close"}, 503: {"retry-after": "1"}}
_DRAIN_SECONDS = 3


def response(answer: Answer) -> Response:
    return Response(answer.body, answer.status, media_type=answer.media_type)


class Guard:
    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app, self._access, self._limits = app, access, limits
        self._uploads = 0
        """Those that are arriving, waiting or being worked on."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange, is_upload = _Exchange(receive, send, self._limits), scope["method"] == "POST"
        if refused := self._refusal(scope, is_upload):
            await response(refused)(scope, exchange.receive, exchange.send)
        else:
            self._uploads += is_upload
            try:
                await self._app(scope, exchange.receive, exchange.send)
            except asyncio.CancelledError:  # Only a forced stop does this.
                if not exchange.answered:
                    await response(refusal(503, "the service was stopped"))(scope, exchange.receive, exchange.send)
            finally:
                self._uploads -= is_upload
        await exchange.finish()

    def _refusal(self, scope: Scope, is_upload: bool) -> Answer | None:
        """All this is known before any of the body is read."""
        headers, limits = Headers(scope=scope), self._limits
        if refused := self._access.refusal(scope["method"], headers, scope["server"][0]):
            return refused
        if int(headers.get("content-length", 0)) > limits.megabytes << 20:
            return refusal(413, _too_large(limits))
        if is_upload and self._uploads >= limits.workers + limits.queue:
            return refusal(503, "the service is busy, and its queue is full; try again shortly")
        return None


def _too_large(limits: Limits) -> str:
    return f"the upload is over the limit of {limits.megabytes} MB"


class _Exchange:
    """One request's messages. A chunked body does not declare its size, so bytes are counted as they come."""

    def __init__(self, receive: Receive, send: Send, limits: Limits) -> None:
        self._receive, self._send, self._limits = receive, send, limits
        self._deadline = asyncio.get_running_loop().time() + limits.seconds
        self._size, self._arriving = 0, True
        self.answered = False

    async def receive(self) -> Message:
        try:
            async with asyncio.timeout_at(self._deadline if self._arriving else None):
                message = await self._receive()
        except TimeoutError:
            raise HTTPException(408, f"the upload took more than {self._limits.seconds} seconds") from None
        self._arriving = message.get("more_body", False)
        self._size += len(message.get("body", b""))
        if self._size > self._limits.megabytes << 20:
            raise HTTPException(413, _too_large(self._limits))
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.answered = True
            MutableHeaders(scope=message).update(_HEADERS | _STATUS_HEADERS.get(message["status"], {}))
            await self._send(message)
        else:
            await self._send({**message, "more_body": True})

    async def finish(self) -> None:
        """A client that is still sending would lose the answer if the connection closed, so its rest is discarded."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._arriving:
                    self._arriving = (await self._receive()).get("more_body", False)
        await self._send({"type": "http.response.body"})
