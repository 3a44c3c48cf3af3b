"""A survey as the report's page."""

from functools import partial
from typing import Any

from topicboost.atomic import StrPath
from topicboost.errors import DataError
from topicboost.evaluation.estimate import Estimate
from topicboost.evaluation.metrics import Evaluation
from topicboost.evaluation.tester import describe_overlap
from topicboost.report import mail, rendering
from topicboost.report.breakdown.table import BreakdownTable
from topicboost.report.excerpts import excerpt_of
from topicboost.report.label_table import label_rows_by_weakness
from topicboost.report.matrix import confusion_matrix, confusions
from topicboost.report.predicted import SURE
from topicboost.report.scored import ScoredRows
from topicboost.report.survey import Survey

DEFAULT_TITLE = "Classification report"
_ASSETS = ("tables.css", "panels.css", "report.css", "charts.css", "tables.js", "panels.js")
_TARGET_ACCURACIES = (0.9, 0.95, 0.99)
_CURVE_THRESHOLDS = tuple(step / 300 for step in range(300))  # One for each pixel of the chart.
_WORST = 6  # Labels, and confusions, that the summary names.


def write_page(survey: Survey, path: StrPath, title: str) -> None:
    """Write the report on all that `survey` has taken in."""
    if not survey.documents:
        raise DataError("There are no documents to report on.")
    model, evaluation = survey.model, survey.scored.result()
    changed = survey.unfamiliar.tally.changed
    breakdown = survey.breakdown and BreakdownTable(survey.breakdown, evaluation.names, changed)
    n_trained_on = model.about.get("documents")  # A model file can hold any JSON there.
    rendering.write_page(
        path,
        "report.html",
        _ASSETS,
        title=title,
        survey=survey,
        model=model,
        multilabel=model.labels.multilabel,
        names=evaluation.names,
        n_trained_on=n_trained_on if isinstance(n_trained_on, int) else None,
        estimate=Estimate.from_json(model.about.get("estimate")),
        breakdown=breakdown,
        predicted=survey.predicted,
        predictions=survey.predicted.table(),
        typical=survey.typical.by_topic() if survey.typical else [],
        sure=SURE,
        change=survey.unfamiliar.groups() if changed else [],
        excerpt_of=partial(excerpt_of, model),
        one_line=mail.one_line,
        **_scores(evaluation, survey.scored),
    )


def _scores(evaluation: Evaluation, scored: ScoredRows) -> dict[str, Any]:
    """What the sections on labelled documents show."""
    by_weakness = label_rows_by_weakness(evaluation, scored)
    matrix = confusion_matrix(evaluation)
    pairs = [(row.label, column.label) for row in matrix for column in matrix]
    return {
        "evaluation": evaluation,
        "overlap": describe_overlap(evaluation),
        "label_rows": sorted(by_weakness, key=lambda row: -row.score.support),
        "weakest": [row for row in by_weakness if row.mistakes][:_WORST],
        "labels_with_mistakes": {row.label for row in by_weakness if row.mistakes},
        "confusions": confusions(evaluation)[:_WORST],
        "matrix": matrix,
        "cases_by_pair": {pair: scored.by_pair[pair].cases for pair in pairs if pair in scored.by_pair},
        "mistakes": scored.mistakes.cases,
        "curve": [point for point in evaluation.coverage(_CURVE_THRESHOLDS) if point.documents],
        "targets": {target: evaluation.threshold_for(target) for target in _TARGET_ACCURACIES},
    }
