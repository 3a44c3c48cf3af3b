"""Let in only whoever has the secret address, and let only one of their tabs make changes."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # The address holds the secret.
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_REFUSAL = "Open the whole address that `topicboost label` printed. It is a new one each time that it starts."


class Access:
    """The secret, which is the first part of every path, and the tab that may make changes.

    A cookie would not do, as browsers send it to every other server on this computer too.
    """

    def __init__(self) -> None:
        self.secret = secrets.token_urlsafe(24)
        # Other users can read the command line that starts a browser, so its address works only once.
        self.ticket: str | None = secrets.token_urlsafe(24)
        self.tab: str | None = None


class SecretGuard:
    """Middleware that answers 403 to a path that does not start with the secret."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuse the request or pass it on, and add the headers that confine the page."""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        access, app = self._access, self._app
        given = scope["path"].removeprefix("/").partition("/")[0].encode("utf-8", "replace")
        if access.ticket and secrets.compare_digest(given, access.ticket.encode()):
            access.ticket = None
            app = RedirectResponse(f"/{access.secret}/", 303)
        elif not secrets.compare_digest(given, access.secret.encode()):
            app = PlainTextResponse(_REFUSAL, 403)
        await app(scope, receive, send_with_headers)
