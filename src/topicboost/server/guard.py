"""Keep web pages away from a server that only this computer should reach.

A browser on this computer can be told by any page to call a loopback address. Such a request names the page
in `Origin` or, if the page's own domain was pointed at the loopback address, that domain in `Host`.
"""

import ipaddress
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from topicboost.server.responses import refusal

ANY_HOST = "*"


class LoopbackGuard:
    """Middleware that answers 403 to a request on a loopback address with a foreign `Host` or `Origin`.

    Use it as `app.add_middleware(LoopbackGuard)`. The names in `allowed_hosts` are not foreign, and `advice`
    is added to each refusal.
    """

    def __init__(self, app: ASGIApp, allowed_hosts: Iterable[str] = (), advice: str = "") -> None:
        self._app = app
        self._allowed = {_host_name(host) for host in allowed_hosts} - {""}
        self._advice = advice

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuse the request, or pass it on."""
        app = self._app
        if self._guards(scope) and (fault := self._fault(Headers(scope=scope))):
            app = refusal(f"{fault} {self._advice}".strip(), 403)
        await app(scope, receive, send)

    def _guards(self, scope: Scope) -> bool:
        address, _ = scope.get("server") or ("", None)
        return scope["type"] == "http" and is_loopback(address) and ANY_HOST not in self._allowed

    def _fault(self, headers: Headers) -> str | None:
        host = headers.get("host", "localhost")  # Browsers always send it; HTTP/1.0 clients need not.
        name = _host_name(host)
        if not (name == "localhost" or is_loopback(name) or name in self._allowed):
            return f"The Host {host!r} is not this computer."
        origin = headers.get("origin")
        if origin is None or _host_name(origin) in self._allowed:
            return None
        if origin.partition("://")[2].lower() != host.lower():
            return f"The request comes from a page of another site, with the Origin {origin!r}."
        return None


@lru_cache(maxsize=64)
def is_loopback(address: str) -> bool:
    """Whether this is an IP address that only this computer can reach."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


@lru_cache(maxsize=64)
def _host_name(address: str) -> str:
    """The lower-case name in a URL or a `Host` header, without its port; "" if there is none."""
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""
