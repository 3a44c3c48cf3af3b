"""One self-contained HTML page about a model and some documents."""

from collections.abc import Mapping
from typing import Any

from topicboost.atomic import StrPath, check_output
from topicboost.corpus.label_rows import label_rows
from topicboost.errors import DataError, SettingError
from topicboost.model.model import as_model
from topicboost.report.breakdown import Breakdown, DateOrder, Period
from topicboost.report.page import DEFAULT_TITLE, write_page
from topicboost.report.survey import Survey
from topicboost.tables.source import BATCH_CHARACTERS, BATCH_ROWS
from topicboost.text.documents import as_documents, as_list

__all__ = ["write_report"]


def write_report(
    model: Any,
    texts: Any,
    labels: Any = None,
    *,
    path: StrPath,
    title: str = DEFAULT_TITLE,
    by: Any = None,
    date_order: DateOrder | None = None,
    period: Period | None = None,
) -> None:
    """Write one HTML page on how a model does on some documents. The page holds excerpts of them.

    Parameters
    ----------
    model : Model or fitted classifier
    texts : list of str, data frame or mapping of fields
    labels : list, optional
        Each text's label. Texts with one are scored, unless the model was trained on them. For those whose
        label is None, the page shows the predictions.
    path : str or path
        The file to write.
    title : str
        The page's heading.
    by : list, column or str, optional
        A value for each text, or the name of the column of `texts` that holds them. The page then shows the
        labels over time if the values are dates, and for each value otherwise.
    date_order : {"dmy", "mdy", "ymd"}, optional
        How to read a date such as 03/04/25. It is needed only if the dates themselves do not tell.
    period : {"day", "week", "month", "quarter", "year"}, optional
        What to count dates by. The default suits their span.

    Raises
    ------
    DataError
        If there are no texts, the lengths differ, or the dates are ambiguous.

    Examples
    --------
    >>> from pathlib import Path
    >>> from topicboost import TopicBoostClassifier, read, write_report
    >>> tickets = read("examples/tickets.csv")
    >>> classifier = TopicBoostClassifier().fit(tickets.texts, tickets.labels)
    >>> texts = ["I was charged twice", "Where is my parcel?"]
    >>> write_report(classifier, texts, path="report.html", by=["2025-01-15", "2025-06-02"])
    >>> "Jun 2025" in Path("report.html").read_text("utf-8")
    True
    """
    model = as_model(model)
    check_output(path)
    breakdown, cells = None, []
    if by is not None:
        column = by if isinstance(by, str) else getattr(by, "name", None) or ""
        breakdown = Breakdown(str(column), date_order, period)
        if isinstance(by, str):
            texts, by = _split_off(texts, by)
        cells = as_list(by, "by")
    elif date_order or period:
        raise SettingError("date_order and period describe the dates in `by`, which is not given.")

    documents = as_documents(texts, model.fields)
    rows = [None] * len(documents) if labels is None else label_rows(labels)[0]
    if len(rows) != len(documents):
        raise DataError(f"There are {len(documents):,} texts but {len(rows):,} labels.")
    if breakdown and len(cells) != len(documents):
        raise DataError(f"There are {len(documents):,} texts but {len(cells):,} values in `by`.")

    survey = Survey(model, breakdown)
    for batch in documents.batches(BATCH_CHARACTERS, BATCH_ROWS):
        span = slice(survey.documents, survey.documents + len(batch))
        survey.add(batch, rows[span], cells[span])
    write_page(survey, path, title)


def _split_off(texts: Any, column: str) -> tuple[dict[Any, Any], Any]:
    """The other columns of a frame or mapping, and the one named."""
    names = list(texts if isinstance(texts, Mapping) else getattr(texts, "columns", ()))
    if column not in names:
        raise DataError(
            f"texts has no column {column!r}. Give `by` one of its columns, or a value for each text."
        )
    return {name: texts[name] for name in names if name != column}, texts[column]
