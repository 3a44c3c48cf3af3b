"""The routes, their limits, and which thread does the work."""

from collections.abc import Callable, Sequence
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response

from topicboost import __version__
from topicboost.limits import check_limit
from topicboost.model.model import Model
from topicboost.server import answering, messages
from topicboost.server.guard import LoopbackGuard
from topicboost.server.reading import parse, read_body
from topicboost.server.responses import RefusingRoute, json_response

MAX_EXPLAINED_CHARACTERS = 100_000
# Work of up to a millisecond or two stays on the event loop: for most requests, a thread would cost more
# than the answer. Larger work takes turns on a few threads, so that it holds up nothing but its like.
_QUICK_BYTES = 50_000
_QUICK_LABELS = 200
_SLOW_THREADS = 2
_BODY_ADVICE = "Send less at a time, or raise --max-body."
_HOST_ADVICE = "To accept that name, give it to --allow-host, or to create_app in allowed_hosts."


def build_app(model: Model, max_body: int, max_texts: int, allowed_hosts: Sequence[str]) -> FastAPI:
    """The application that `create_app` describes."""
    answering.warm(model)
    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(title="topicboost", version=__version__, docs_url=None, redoc_url=None)
    app.router.route_class = RefusingRoute
    app.add_middleware(LoopbackGuard, allowed_hosts=allowed_hosts, advice=_HOST_ADVICE)
    slow_threads = CapacityLimiter(_SLOW_THREADS)

    async def on_a_thread(answer: Callable[..., Any], asked: messages.StrictRequest) -> Response:
        return await to_thread.run_sync(lambda: json_response(answer(model, asked)), limiter=slow_threads)

    @app.post("/predict", **_described(messages.PredictRequest, messages.PredictReply))
    async def predict(request: Request) -> Response:
        """Label texts. The predictions are in the order of the texts."""
        body = await read_body(request, max_body, _BODY_ADVICE)
        asked = parse(body, messages.PredictRequest)
        advice = "Send fewer at a time, or raise --max-texts."
        check_limit(len(asked.texts), max_texts, "texts in one request", advice)
        if len(body) <= _QUICK_BYTES and len(asked.texts) * asked.top_k <= _QUICK_LABELS:
            return json_response(answering.predict(model, asked))
        return await on_a_thread(answering.predict, asked)

    @app.post("/explain", **_described(messages.ExplainRequest, messages.ExplanationReply))
    async def explain(request: Request) -> Response:
        """The words, phrases and topics for and against a label, for one text."""
        asked = parse(await read_body(request, max_body, _BODY_ADVICE), messages.ExplainRequest)
        fields = [asked.text] if isinstance(asked.text, str) else asked.text.values()
        characters = sum(len(field or "") for field in fields)
        check_limit(characters, MAX_EXPLAINED_CHARACTERS, "characters to explain", "Send its opening.")
        return await on_a_thread(answering.explain, asked)

    @app.get("/health", response_model=messages.Health)
    async def health() -> Response:
        """That the model is ready, and its labels and fields."""
        return json_response(answering.health(model))

    return app


def _described(asked: type[messages.StrictRequest], answer: Any) -> dict[str, Any]:
    """The OpenAPI description of a route that reads its own body, so as to stop at the limit."""
    content = {"application/json": {"schema": asked.model_json_schema()}}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
        "response_model": answer,
        "responses": {
            403: {"model": messages.Refusal, "description": "The Host or Origin is foreign."},
            408: {"model": messages.Refusal, "description": "The body did not arrive in time."},
            413: {"model": messages.Refusal, "description": "The request is over a limit."},
            422: {"model": messages.Refusal, "description": "The request is not valid."},
        },
    }
