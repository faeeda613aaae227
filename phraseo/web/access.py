"""Who may reach the workbench, and the checks that every request passes first."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from phraseo import interface

MAX_BODY = 2_000_000
MAX_UPLOAD = 20 * 10**9
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",  # else Back would show a page after its reader has signed out
}
_KEPT = {"Cache-Control": "max-age=31536000, immutable"}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    """The address to listen on."""
    read_only: bool = False
    sign_in: bool = False
    names: tuple[str, ...] = ()
    """The domain names by which others reach the server, perhaps through a proxy."""

    @property
    def exposed(self) -> bool:
        return bool(self.names) or not _is_loopback(self.host)

    @property
    def needs_accounts(self) -> bool:
        return self.sign_in or (self.exposed and not self.read_only)

    @property
    def is_private(self) -> bool:
        """Whether every visitor is an editor, because only this machine is meant to reach it."""
        return not (self.needs_accounts or self.read_only)

    def answers_to(self, header: str) -> bool:
        """A foreign name may be one that another site has pointed here. A bare address is not."""
        name = _host_name(header)
        if name is None:
            return False
        if _is_loopback(name) or name in map(_host_name, (self.host, *self.names)):
            return True
        return self.exposed and _address(name) is not None


class Guard:
    """Refuses foreign hosts, cross-site writes and large bodies; adds the security headers."""

    def __init__(
        self, app: ASGIApp, access: Access, explain: Callable[[Request, Exception], Response]
    ) -> None:
        self.app, self.access, self.explain = app, access, explain

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        interface.current.set(interface.BROWSER)  # each request has a context of its own
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(scope, received)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                lasting = scope["path"].startswith("/static/") and scope["query_string"]
                MutableHeaders(scope=message).update(HEADERS | (_KEPT if lasting else {}))
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, limited, secured)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if not self.access.answers_to(headers.get("host", "")):
            return PlainTextResponse(
                "This server does not answer to that name. Ask whoever runs it to allow the name.",
                400,
            )
        if self.access.is_private and _is_passed_on(scope, headers):
            return PlainTextResponse(
                "This server has no accounts, so it does not answer through a proxy. "
                "Ask whoever runs it to allow the proxy's name.",
                403,
            )
        length = headers.get("content-length", "")
        try:
            if scope["method"] not in ("GET", "HEAD") and _is_cross_site(headers):
                raise HTTPException(403, "Another site may not send changes to this lexicon.")
            _check_size(scope, int(length[:20]) if length.isdecimal() else 0)
        except HTTPException as error:
            return self.explain(Request(scope), error)
        return None


def _check_size(scope: Scope, size: int) -> None:
    kind = Headers(scope=scope).get("content-type", "") if size > MAX_BODY else ""
    if scope.get("path") == "/uploads" and kind.startswith("multipart/form-data"):
        if size > MAX_UPLOAD:
            raise HTTPException(413, f"An upload may hold {MAX_UPLOAD // 10**9} GB.")
    elif size > MAX_BODY:
        raise HTTPException(413, f"A request may hold {MAX_BODY // 10**6} MB. Send less at a time.")


def _is_passed_on(scope: Scope, headers: Headers) -> bool:
    """A proxy on this machine makes anyone look local. With no settings, nginx adds no header, but
    it speaks HTTP/1.0, which no browser does."""
    return scope["http_version"] == "1.0" or any(name in headers for name in _PROXY_HEADERS)


def _is_cross_site(headers: Headers) -> bool:
    """A browser says where a request comes from. Other clients say nothing, and ride no cookie."""
    origin = headers.get("origin")
    if origin is not None and origin.partition("://")[2].lower() != headers["host"].lower():
        return True
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none")


def _host_name(header: str) -> str | None:
    found = _HOST.fullmatch(header.lower())
    return found[1] or found[2] if found else None


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
