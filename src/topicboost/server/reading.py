"""A request's body as a checked question, or a refusal that says what to change."""

import json
from typing import TypeVar

from fastapi import Request
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from topicboost.errors import DataError
from topicboost.limits import check_limit
from topicboost.server.messages import Question

Asked = TypeVar("Asked", bound=Question)
_ADVICE = "Send less at a time, or raise --max-body."


async def read_body(request: Request, max_bytes: int) -> bytearray:
    """The body, of which no more than about `max_bytes` is ever held."""
    if (declared := request.headers.get("content-length", "")).isdecimal():
        check_limit(int(declared), max_bytes, "bytes in one request", _ADVICE)
    body = bytearray()
    try:
        async for chunk in request.stream():  # A chunked body declares no length.
            body += chunk
            check_limit(len(body), max_bytes, "bytes in one request", _ADVICE)
    except ClientDisconnect as error:
        raise DataError("The body was cut off.") from error
    return body


def parse(body: bytearray, kind: type[Asked]) -> Asked:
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
