"""A survey as HTML. The page has no script: links open its panels through the CSS `:target` rule."""

from functools import partial
from typing import Any

from topicboost.atomic import StrPath
from topicboost.errors import DataError
from topicboost.model.model import Model
from topicboost.report import rendering, tables
from topicboost.report.excerpts import excerpt_of
from topicboost.report.survey import Survey

DEFAULT_TITLE = "Classification report"
_ASSETS = ("tables.css", "panels.css", "report.css", "tables.js", "panels.js")
_LINKED_ROWS = 100  # of each table; every link adds its documents to the page
_CURVE = tuple(step / 300 for step in range(300))


def write_page(survey: Survey, path: StrPath, title: str) -> None:
    if not survey.documents:
        raise DataError("There are no documents to report on.")
    rendering.write_page(path, "report.html", _ASSETS, title=title, **_contents(survey))


def _contents(survey: Survey) -> dict[str, Any]:
    model, evaluation = survey.model, survey.tester.evaluation
    if evaluation.documents:
        survey.tester.result()  # refuses labels that have nothing to do with the model
    scores, predictions = tables.score_rows(evaluation), tables.prediction_rows(survey)
    matrix = tables.matrix(evaluation)
    linked = [
        *(cell.pair for row in matrix for cell in row),
        *(row.confusion for row in scores[:_LINKED_ROWS] if row.confusion),
        *(row.pair for row in predictions[:_LINKED_ROWS]),
    ]
    shortlists = survey.by_pair.shortlists
    return {
        "survey": survey,
        "model": model,
        "training": _training(model),
        "evaluation": evaluation,
        "names": evaluation.names,
        "scores": scores,
        "matrix": matrix,
        "curve": [point for point in evaluation.coverage(_CURVE) if point.documents],
        "predictions": predictions,
        "panels": {pair: shortlists[pair].cases for pair in linked if pair in shortlists},
        "typical": survey.typical.by_topic() if survey.typical else [],
        "excerpt_of": partial(excerpt_of, model),
    }


def _training(model: Model) -> dict[str, float]:
    """What the model says of its training, if that is in order: a file can hold any JSON there."""
    held_out = model.about.get("held_out")
    if not isinstance(held_out, dict):
        return {}
    facts: dict[str, Any] = {name: held_out.get(name) for name in ("accuracy", "micro_f1")}
    facts |= {"documents": model.about.get("documents"), "held_out": held_out.get("documents")}
    return facts if all(isinstance(fact, int | float) and 0 <= fact < 1e15 for fact in facts.values()) else {}
