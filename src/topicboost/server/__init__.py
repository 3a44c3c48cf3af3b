"""A model behind HTTP. FastAPI is an extra, so it is imported only after a check that it is there."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from topicboost.errors import SettingError
from topicboost.model.model import as_model

if TYPE_CHECKING:
    from fastapi import FastAPI

__all__ = ["create_app"]

# Either is a fraction of a second's work, so that no request holds a thread for long.
MAX_BODY = 5_000_000
MAX_TEXTS = 1_000


def create_app(
    model: Any, *, max_body: int = MAX_BODY, max_texts: int = MAX_TEXTS, allowed_hosts: Sequence[str] = ()
) -> "FastAPI":
    """Make the web application that `topicboost serve` runs.

    Parameters
    ----------
    model : Model or fitted classifier
        It is warmed before this returns, so that no request waits for compilation.
    max_body : int, default=5_000_000
        The most bytes in one request.
    max_texts : int, default=1_000
        The most texts in one request.
    allowed_hosts : sequence of str, default=()
        On a loopback address, a request is refused if its `Host` is not this computer or its `Origin` is
        another site. These names are accepted too; "*" accepts any.

    Returns
    -------
    fastapi.FastAPI
        An application with `POST /predict`, `POST /explain` and `GET /health`.

    Examples
    --------
    >>> from fastapi.testclient import TestClient
    >>> from topicboost import TopicBoostClassifier, read
    >>> data = read("examples/tickets.csv")
    >>> app = create_app(TopicBoostClassifier().fit(data.texts, data.labels))
    >>> reply = TestClient(app).post("/predict", json={"texts": ["My parcel never arrived"]})
    >>> reply.json()["predictions"][0]["predicted"]
    'delivery'
    """
    require_extra()
    from topicboost.server.app import build_app

    if max_body < 1 or max_texts < 1:
        raise SettingError("The limits on a request's bytes and texts must be at least 1.")
    hosts = [allowed_hosts] if isinstance(allowed_hosts, str) else allowed_hosts
    return build_app(as_model(model), max_body, max_texts, hosts)


def require_extra() -> None:
    """Raise an error that says how to install the extra "serve", if it is missing."""
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise SettingError(
            'The server needs FastAPI and uvicorn. In a clone of topicboost, run: pip install ".[serve]"'
        )
