"""The routes, their limits, and which thread does the work."""

import json
from collections.abc import Callable
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response
from starlette.routing import Route

from topicboost import __version__
from topicboost.errors import LimitError, TopicBoostError
from topicboost.limits import check_limit
from topicboost.model.model import Model
from topicboost.server import answering, messages
from topicboost.server.reading import parse, read_body

MAX_EXPLAINED_CHARACTERS = 100_000
# Work of up to a millisecond or two stays on the event loop: for most requests, a thread would cost more
# than the answer. Larger work takes turns on a few threads, so that it holds up nothing but its like.
_QUICK_BYTES, _QUICK_LABELS, _SLOW_THREADS = 50_000, 200, 2
_LONGEST_REFUSAL = 1_000  # It may quote the request.


def build_app(model: Model, max_body: int, max_texts: int) -> FastAPI:
    answering.warm(model)
    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(title="topicboost", version=__version__, docs_url=None, redoc_url=None)
    app.add_exception_handler(TopicBoostError, _refuse)
    slow_threads = CapacityLimiter(_SLOW_THREADS)

    async def aside(answer: Callable[..., Any], question: messages.Question) -> Response:
        return await to_thread.run_sync(lambda: _json(answer(model, question)), limiter=slow_threads)

    @app.post("/predict", **_described(messages.PredictRequest, messages.Predictions))
    async def predict(request: Request) -> Response:
        """Label texts. The predictions are in the order of the texts."""
        body = await read_body(request, max_body)
        question = parse(body, messages.PredictRequest)
        advice = "Send fewer at a time, or raise --max-texts."
        check_limit(len(question.texts), max_texts, "texts in one request", advice)
        if len(body) <= _QUICK_BYTES and len(question.texts) * question.top_k <= _QUICK_LABELS:
            return _json(answering.predict(model, question))
        return await aside(answering.predict, question)

    @app.post("/explain", **_described(messages.ExplainRequest, messages.Explanation))
    async def explain(request: Request) -> Response:
        """The words, phrases and topics for and against a label, for one text."""
        question = parse(await read_body(request, max_body), messages.ExplainRequest)
        fields = [question.text] if isinstance(question.text, str) else question.text.values()
        characters = sum(len(field or "") for field in fields)
        check_limit(characters, MAX_EXPLAINED_CHARACTERS, "characters to explain", "Send its opening.")
        return await aside(answering.explain, question)

    @app.get("/health", response_model=messages.Health)
    async def health() -> Response:
        """That the model is ready, and its labels and fields."""
        return _json(answering.health(model))

    # The route above describes /predict. This plain one answers it, without FastAPI's search for parameters.
    app.router.routes.insert(0, Route("/predict", predict, methods=["POST"]))
    return app


def _described(question: type[messages.Question], answer: Any) -> dict[str, Any]:
    """The OpenAPI description of a route that reads its own body, so as to stop at the limit."""
    content = {"application/json": {"schema": question.model_json_schema()}}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
        "response_model": answer,
        "responses": {
            413: {"model": messages.Refusal, "description": "The request is over a limit."},
            422: {"model": messages.Refusal, "description": "The request is not valid."},
        },
    }


async def _refuse(request: Request, error: Exception) -> Response:
    return _json({"detail": str(error)[:_LONGEST_REFUSAL]}, 413 if isinstance(error, LimitError) else 422)


def _json(content: object, status: int = 200) -> Response:
    # Escaped to ASCII, as a lone surrogate has no UTF-8.
    return Response(json.dumps(content), status, media_type="application/json")
