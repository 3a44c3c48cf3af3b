"""Options that several commands share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from topicboost import atomic
from topicboost.cli.console import say
from topicboost.tables import Batch, InputOptions, Source, check_format
from topicboost.tables.columns import LabelNeed
from topicboost.tables.output.overwriting import check_no_labels_lost

if TYPE_CHECKING:
    from topicboost.model.model import Model

NOTE = "prediction_note"

Data = Annotated[str, Parameter(allow_leading_hyphen=False)]
ModelPath = Annotated[Path, Parameter(help="A model file made by `train`.")]
ModelEncoder = Annotated[
    str | None,
    Parameter(
        help="The name or folder of the encoder that the model was trained with, if not a default one."
    ),
]
RowsOutput = Annotated[
    Path | None,
    Parameter(
        name=["--output", "-o"],
        help="An .xlsx, .csv, .tsv, .jsonl or .parquet file, in place of standard output.",
    ),
]
Overwrite = Annotated[bool, Parameter(help="Replace the output even if it holds labels that would be lost.")]
Threads = Annotated[int | None, Parameter(help="How many threads to use; by default, one for each core.")]
Seed = Annotated[int, Parameter(help="The same seed and data give the same result.")]
Cluster = Annotated[str | None, Parameter(help='The address of a Dask scheduler, or "local" to start one.')]


@Parameter(name="*", group=Group("Reading the data"))
@dataclass(frozen=True)
class ReadingOptions(InputOptions):
    """How to read DATA. A column is a name or a 1-based number; those not given are found.

    Parameters
    ----------
    text
        The column with the text. Repeat it to join several.
    label
        The column with the labels. Repeat it for several columns of names, or of 0 and 1.
    title
        The column with the titles.
    separator
        What stands between the labels in one cell, such as ";". Give "none" to keep each cell whole.
    exact_labels
        Keep labels as they are written, so that US and us stay apart.
    sheet
        The name of the one sheet to read from a workbook.
    encoding
        The text encoding, such as utf-8, cp1252 or gb18030.
    """

    def open_for(self, model: "Model", path: str, labels: LabelNeed, extra: Sequence[str] = ()) -> Source:
        """Open data for a model, with the columns that it was trained on."""
        from topicboost.review.sources import open_for

        return open_for(model, path, labels, self, extra)


def batches(source: Source) -> Iterator[Batch]:
    """The source's batches, of a size that keeps memory flat; then what was read, on standard error."""
    yield from source.batches()
    say(*source.notes())


def check_output(output: Path, inputs: Sequence[str | Path], overwrite: bool = False) -> None:
    """Refuse, before any work, an output that cannot be written, or would replace an input or labels."""
    atomic.check_output(output, inputs)
    if not overwrite:
        check_no_labels_lost(output, inputs)


def check_rows_output(output: Path | None, inputs: Sequence[str | Path], overwrite: bool = False) -> None:
    """`check_output` for rows, whose format the name must give. None is standard output."""
    if output is not None:
        check_format(output)
        check_output(output, inputs, overwrite)
