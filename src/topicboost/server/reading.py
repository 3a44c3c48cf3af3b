"""A request's body as a checked request, or a refusal that says what to change."""

import asyncio
import json
from typing import TypeVar

from fastapi import Request
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from topicboost.errors import DataError
from topicboost.limits import check_limit
from topicboost.server.messages import StrictRequest
from topicboost.server.responses import BodyTimeoutError

Parsed = TypeVar("Parsed", bound=StrictRequest)
# A body may pause for as long as a few lost packets take, and must end even if it comes a byte at a time.
STALL_SECONDS = 10
BODY_SECONDS = 300


async def read_body(request: Request, max_bytes: int, advice: str = "Send less at a time.") -> bytearray:
    """The body, of which no more than about `max_bytes` is ever held. `advice` goes with that refusal."""
    if (declared := request.headers.get("content-length", "")).isdecimal():
        check_limit(int(declared), max_bytes, "bytes in one request", advice)
    body = bytearray()
    now = asyncio.get_running_loop().time
    deadline = now() + BODY_SECONDS
    try:
        async with asyncio.timeout(STALL_SECONDS) as timeout:
            async for chunk in request.stream():  # A chunked body declares no length.
                body += chunk
                check_limit(len(body), max_bytes, "bytes in one request", advice)
                if chunk:
                    timeout.reschedule(min(now() + STALL_SECONDS, deadline))
    except TimeoutError as error:
        raise BodyTimeoutError(
            f"The body paused for {STALL_SECONDS} seconds, or took over {BODY_SECONDS} in all."
        ) from error
    except ClientDisconnect as error:
        raise DataError("The body was cut off.") from error
    return body


def parse(body: bytearray, kind: type[Parsed]) -> Parsed:
    """A JSON body, checked against the class `kind`."""
    try:
        # pydantic's own parser refuses lone surrogates, which JavaScript sends when it cuts an emoji in two.
        value = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise DataError(f"The body is not JSON in UTF-8: {error}.") from error
    if not isinstance(value, dict):
        raise DataError(f"The body must be a JSON object, with the keys {', '.join(kind.model_fields)}.")
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:3]
        raise DataError(
            " ".join(f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}." for fault in faults)
        ) from error
