"""The reply to each kind of request, apart from HTTP."""

from typing import Any

from topicboost import __version__
from topicboost.model.answers import NO_KNOWN_WORDS, Answer
from topicboost.model.model import Model
from topicboost.server.messages import (
    ExplainRequest,
    Health,
    PredictionReply,
    PredictReply,
    PredictRequest,
    Text,
)
from topicboost.text.documents import Documents, as_documents


def predict(model: Model, request: PredictRequest) -> PredictReply:
    """The reply to `POST /predict`."""
    answers = model.answer(documents(model, request.texts), top_k=request.top_k, threshold=request.threshold)
    return {"predictions": [_prediction(answer, request.top_k > 1) for answer in answers]}


def explain(model: Model, request: ExplainRequest) -> dict[str, Any]:
    """The reply to `POST /explain`."""
    return model.explain(documents(model, [request.text]), request.label, request.against).to_json()


def health(model: Model) -> Health:
    """The reply to `GET /health`."""
    return {
        "status": "ok",
        "version": __version__,
        "labels": model.labels.names,
        "multilabel": model.labels.multilabel,
        "fields": [name for name, _ in model.fields],
    }


def warm(model: Model) -> None:
    """Load or compile every kernel, and build every table, so that no request waits for them."""
    # Only a text with a known word takes the whole path.
    words = [*(topic.name for topic in model.topics[:10]), *map(str, model.labels.names[:10]), "the 的"]
    predict(model, PredictRequest(texts=[" ".join(words), ""], top_k=2, threshold=None))
    explain(model, ExplainRequest(text=" ".join(words), label=None, against=None))


def documents(model: Model, texts: list[Text]) -> Documents:
    """Strings and objects of fields as one batch, in which each is read as it would be alone."""
    if all(isinstance(text, str) for text in texts):
        return as_documents(texts, model.fields)
    parts = []
    for text in texts:
        fields = [text] if isinstance(text, str) else {name: [value or ""] for name, value in text.items()}
        parts += ["", "", *as_documents(fields, model.fields).parts][-3:]  # A lone field is the body.
    return Documents(parts, 3)


def _prediction(answer: Answer, with_top: bool) -> PredictionReply:
    prediction = PredictionReply(
        predicted=answer.predicted, confidence=answer.confidence, unfamiliar=answer.unfamiliar
    )
    if with_top:
        prediction["top"] = [{"predicted": label, "confidence": share} for label, share in answer.top]
    if not answer.known:
        prediction["note"] = NO_KNOWN_WORDS
    return prediction
