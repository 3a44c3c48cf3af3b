"""One self-contained HTML page about a model and some documents."""

from typing import Any

from topicboost.atomic import StrPath, check_output
from topicboost.corpus.label_rows import label_rows
from topicboost.errors import DataError
from topicboost.model.model import as_model
from topicboost.report.page import DEFAULT_TITLE, write_page
from topicboost.report.survey import Survey
from topicboost.tables.source import BATCH_CHARACTERS, BATCH_ROWS
from topicboost.text.documents import as_documents

__all__ = ["write_report"]


def write_report(
    model: Any, texts: Any, labels: Any = None, *, path: StrPath, title: str = DEFAULT_TITLE
) -> None:
    """Write a page on how a `Model` or fitted classifier does on `texts`, of which it holds excerpts.

    Texts with a label are scored. For those whose label is None, the page shows the predictions.
    """
    survey = Survey(as_model(model))
    check_output(path)
    documents = as_documents(texts, survey.model.fields)
    rows = [None] * len(documents) if labels is None else label_rows(labels)[0]
    if len(rows) != len(documents):
        raise DataError(f"There are {len(documents):,} texts but {len(rows):,} labels.")
    for batch in documents.batches(BATCH_CHARACTERS, BATCH_ROWS):
        survey.add(batch, rows[survey.documents : survey.documents + len(batch)])
    write_page(survey, path, title)
