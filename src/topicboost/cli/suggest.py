"""`topicboost suggest`."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from topicboost import load, progress
from topicboost.cli.console import say, working
from topicboost.cli.options import (
    NOTE,
    Data,
    Overwrite,
    ReadingOptions,
    RowsOutput,
    Threads,
    batches,
    check_rows_output,
)
from topicboost.errors import SettingError
from topicboost.model.file import is_model
from topicboost.model.model import Model
from topicboost.review.sources import label_columns
from topicboost.review.suggestions import Suggester, Suggestion
from topicboost.tables import Source, with_added, write_rows
from topicboost.text.documents import as_documents

_DRAWN = "drawn at random, to estimate accuracy"


def suggest(
    *paths: Annotated[Data, Parameter(name="[MODEL] DATA")],
    n: Annotated[int, Parameter(name="-n")] = 100,
    output: RowsOutput = None,
    overwrite: Overwrite = False,
    pretrained: str | None = None,
    threads: Threads = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Choose the unlabelled rows most worth labelling next.

    Fill in the label column of the result, and pass it to `train` beside your earlier files.

    Parameters
    ----------
    paths
        A model and the documents to choose from; or the documents alone, for a first batch that covers
        them. Rows that have a label, or that the model was trained on, are passed over.
    n
        How many rows to choose.
    pretrained
        Without a model, an encoder to compare the documents' meanings by: auto, a name or a folder. With
        a model, the encoder that it was trained with, unless that was a default one.
    """
    if len(paths) not in (1, 2) or is_model(paths[-1]):
        raise SettingError("Give a model and then the documents to choose from, or the documents alone.")
    check_rows_output(output, paths, overwrite)
    model = load(paths[0], pretrained) if len(paths) == 2 else None
    if model and pretrained and model.encoder is None:
        say("The model has no encoder, so --pretrained is not used. To use one, give it to `train`.")
    suggester = Suggester(model, n, pretrained)
    source = reading.open_for(model, paths[1], "optional") if model else reading.open(paths[0], "optional")
    with working(threads):
        with progress.step("Reading the documents") as advance:
            for batch in batches(source):
                unlabelled = np.array([row is None for row in batch.label_rows], bool)
                suggester.add(as_documents(batch.fields), unlabelled, batch.rows)
                advance(len(batch))
        chosen = suggester.choose()
    columns = _write(chosen, source, model, output)
    named = f"{columns[0]!r} column" if len(columns) == 1 else "label columns"
    then = "train with this file beside your earlier ones" if model else "train with this file"
    say(f"Chose {len(chosen):,} rows. Fill in their {named} from the top down, and {then}.")
    if n_drawn := sum(found.random for found, _ in chosen):
        say(f"Drawn at random, so that `train` can estimate its accuracy: {n_drawn:,}. Label those too.")


def _write(
    chosen: list[tuple[Suggestion, Any]], source: Source, model: Model | None, output: Path | None
) -> list[str]:
    """Write the chosen rows with the model's answers, and return the columns to type labels in."""
    columns, blank = label_columns(source, model)
    answer_columns = ["predicted", "confidence"] if model else []
    header = with_added(source.header, [*answer_columns, NOTE, *blank])
    one_label_a_cell = model is not None and len(columns) == 1 and not model.labels.multilabel
    choices = {columns[0]: model.labels.names} if model and one_label_a_cell else None
    with write_rows(output, header, like=source, choices=choices) as write:
        write([*row, *_added_cells(found), *[None] * len(blank)] for found, row in chosen)
    return columns


def _added_cells(found: Suggestion) -> list[Any]:
    answer = [] if found.answer is None else [found.answer.predicted, found.answer.confidence]
    return [*answer, _DRAWN if found.random else None]
