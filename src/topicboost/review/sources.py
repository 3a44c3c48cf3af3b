"""Open users' files for a trained model."""

from topicboost.atomic import StrPath
from topicboost.model.model import Model
from topicboost.tables import Columns, Source, open_source
from topicboost.tables.columns import LabelNeed
from topicboost.text.documents import BODY, SUMMARY, TITLE


def open_for(
    model: Model,
    path: StrPath,
    labels: LabelNeed,
    chosen: Columns = Columns(),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Source:
    """Open `path` with the columns that the model was trained on, except for those `chosen`."""
    known = list(map(str, model.labels.names))
    return open_source(
        path,
        chosen,
        encoding=encoding,
        sheet=sheet,
        labels=labels,
        trained=columns_of(model),
        known_labels=known,
    )


def columns_of(model: Model) -> Columns:
    """The columns of the file, or else of the data frame, that the model was trained on."""
    if "columns" in model.about:
        return Columns.from_json(model.about["columns"])
    titles, summaries, bodies = (
        [name for name, own in model.fields if own == part] for part in (TITLE, SUMMARY, BODY)
    )
    if not bodies:
        return Columns(tuple(titles + summaries))
    abstract, keywords, *_ = (*summaries, None, None)
    return Columns((*titles[1:], *summaries[2:], *bodies), next(iter(titles), None), None, abstract, keywords)
