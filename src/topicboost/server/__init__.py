"""A model behind HTTP. FastAPI is an extra, so it is imported only after a check that it is there."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from topicboost.errors import SettingError
from topicboost.model.model import as_model

if TYPE_CHECKING:
    from fastapi import FastAPI

__all__ = ["create_app"]

MAX_BODY, MAX_TEXTS = 5_000_000, 1_000


def create_app(model: Any, *, max_body: int = MAX_BODY, max_texts: int = MAX_TEXTS) -> "FastAPI":
    """An ASGI application for a `Model` or fitted classifier, which is warm by the time this returns.

    Args:
        max_body: the most bytes in one request.
        max_texts: the most texts in one request.
    """
    require_extra()
    from topicboost.server.app import build_app

    if max_body < 1 or max_texts < 1:
        raise SettingError("The limits on a request's bytes and texts must be at least 1.")
    return build_app(as_model(model), max_body, max_texts)


def require_extra() -> None:
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise SettingError(
            'The server needs FastAPI and uvicorn. In a clone of topicboost, run: pip install ".[serve]"'
        )
