"""Options that several commands share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from topicboost.cli.console import say
from topicboost.tables import Batch, Columns, Source, check_format, check_output, open_source
from topicboost.tables.columns import LabelNeed

if TYPE_CHECKING:
    from topicboost.model.frozen import Model
    from topicboost.text.documents import Fields

Data = Annotated[str, Parameter(allow_leading_hyphen=False)]
ModelPath = Annotated[Path, Parameter(help="A model file made by `train`.")]
RowsOutput = Annotated[
    Path | None,
    Parameter(
        name=["--output", "-o"], help="A .csv, .tsv, .jsonl or .parquet file, in place of standard output."
    ),
]
Threads = Annotated[int | None, Parameter(help="How many threads to use; by default, one for each core.")]
Seed = Annotated[int, Parameter(help="The same seed and data give the same result.")]
Cluster = Annotated[str | None, Parameter(help='The address of a Dask scheduler, or "local" to start one.')]


@Parameter(name="*", group=Group("Reading the data"))
@dataclass(frozen=True)
class Reading:
    """How to read DATA. A column is a name or a 1-based number; those not given are found.

    Parameters
    ----------
    text
        The column with the text. Repeat it to join several.
    label
        The column with the labels.
    title
        The column with the titles.
    encoding
        The text encoding, such as utf-8, cp1252 or gb18030.
    """

    text: tuple[str, ...] = ()
    label: str | None = None
    title: str | None = None
    encoding: str | None = None

    def open(
        self, path: str, labels: LabelNeed, like: Columns | None = None, known_labels: Sequence[str] = ()
    ) -> Source:
        chosen = Columns(self.text, self.title, self.label)
        return open_source(
            path, chosen, encoding=self.encoding, labels=labels, trained=like, known_labels=known_labels
        )

    def open_for(self, model: "Model", path: str, labels: LabelNeed) -> Source:
        """Open data for a model, with the columns that it was trained on."""
        if "columns" in model.about:
            columns = Columns.from_json(model.about["columns"])
        else:
            columns = _columns_of(model.fields)
        return self.open(path, labels, columns, list(map(str, model.labels.names)))


def _columns_of(fields: "Fields") -> Columns:
    """The columns of a model that was trained on a data frame."""
    titles, summaries, bodies = ([name for name, own in fields if own == part] for part in range(3))
    if not bodies:
        return Columns(tuple(titles + summaries))
    abstract, keywords, *_ = (*summaries, None, None)
    return Columns((*titles[1:], *summaries[2:], *bodies), next(iter(titles), None), None, abstract, keywords)


def batches(source: Source) -> Iterator[Batch]:
    """The source's batches, of a size that keeps memory flat; then what was read, on standard error."""
    yield from source.batches(4_000_000, 10_000)
    say(*source.notes())


def check_rows_output(output: Path | None, inputs: Sequence[str | Path]) -> None:
    """Refuse, before any work, an output of rows that could not be written or would replace an input."""
    if output is not None:
        check_format(output)
        check_output(output, inputs)
