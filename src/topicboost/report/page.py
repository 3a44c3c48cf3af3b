"""A survey as HTML. The page has no script: links open its panels through the CSS `:target` rule."""

import base64
import hashlib
from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from topicboost import __version__
from topicboost.atomic import StrPath, atomic_write
from topicboost.errors import DataError
from topicboost.model.model import Model
from topicboost.report import tables
from topicboost.report.excerpts import excerpt_of
from topicboost.report.survey import Survey

DEFAULT_TITLE = "Classification report"
_LINKED_ROWS = 100  # of each table; every link adds its documents to the page
_CURVE = tuple(step / 300 for step in range(300))


def write_page(survey: Survey, path: StrPath, title: str) -> None:
    if not survey.documents:
        raise DataError("There are no documents to report on.")
    style = files(__package__).joinpath("templates", "style.css").read_text("utf-8")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    page = _environment().get_template("page.html")
    html = page.render(_contents(survey), title=title, style=style, style_hash=style_hash)
    with atomic_write(path) as temporary:
        temporary.write_bytes(html.encode("utf-8", "replace"))  # Lone surrogates have no UTF-8.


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
        "version": __version__,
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


def _percent(share: float, places: int = 1) -> str:
    return f"{share:.{places}%}"


def _fixed(value: float, places: int = 3) -> str:
    return f"{value:.{places}f}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "percent": _percent,
        "fixed": _fixed,
        "counted": lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
    }
    return environment
