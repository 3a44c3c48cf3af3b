"""JSON responses, and the status that each of our errors gets."""

import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from topicboost.errors import LimitError, TopicBoostError

_LONGEST_DETAIL = 1_000  # A refusal may quote the request.


class BodyTimeoutError(TopicBoostError):
    """A request's body did not arrive in time."""


def json_response(content: object, status: int = 200) -> Response:
    """`content` as JSON. It is escaped to ASCII, as a lone surrogate has no UTF-8."""
    return Response(json.dumps(content), status, media_type="application/json")


def refusal(detail: str, status: int) -> Response:
    """A response that says what is wrong with the request."""
    return json_response({"detail": detail[:_LONGEST_DETAIL]}, status)


class RefusingRoute(APIRoute):
    """A route that answers a `TopicBoostError` with a refusal.

    An application's exception handler would be left behind when its router is included in another one.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        """FastAPI's handler, with our errors caught."""
        handle = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            try:
                return await handle(request)
            except BodyTimeoutError as error:
                response = refusal(str(error), 408)
                response.headers["Connection"] = "close"
                return response
            except TopicBoostError as error:
                return refusal(str(error), 413 if isinstance(error, LimitError) else 422)

        return handle_or_refuse
