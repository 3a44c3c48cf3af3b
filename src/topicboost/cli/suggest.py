"""`topicboost suggest`."""

from typing import Annotated

import numpy as np
from cyclopts import Parameter

from topicboost import load, progress
from topicboost.cli.console import say, working
from topicboost.cli.options import Data, ModelPath, Reading, RowsOutput, Threads, batches, check_rows_output
from topicboost.review.sources import columns_of
from topicboost.review.suggestions import Suggester
from topicboost.tables import with_added, write_rows
from topicboost.tables.names import folded, is_unnamed
from topicboost.text.documents import as_documents


def suggest(
    model: ModelPath,
    data: Data,
    /,
    *,
    n: Annotated[int, Parameter(name="-n")] = 100,
    output: RowsOutput = None,
    threads: Threads = None,
    reading: Reading = Reading(),
) -> None:
    """Choose the unlabelled rows most worth labelling next.

    Fill in the label column of the result, and pass it to `train` beside your first file.

    Parameters
    ----------
    data
        The documents to choose from. Rows that have a label are passed over.
    n
        How many rows to choose.
    """
    check_rows_output(output, [model, data])
    loaded = load(model)
    suggester = Suggester(loaded, n)
    source = reading.open_for(loaded, data, "optional")
    with working(threads), progress.step("Weighing the documents") as advance:
        for batch in batches(source):
            unlabelled = np.array([not row for row in batch.labels or [()] * len(batch)])
            suggester.add(as_documents(batch.fields), unlabelled, batch.rows)
            advance(len(batch))
        chosen = suggester.choose()
    label, blank = source.columns.label, []
    if label is None:
        label = columns_of(loaded).label or ""
        blank = [
            label := "label" if is_unnamed(label) or folded(label) in map(folded, source.header) else label
        ]
    with write_rows(
        output, with_added(source.header, ["predicted", "confidence", *blank]), like=source
    ) as write:
        write(
            [*row, found.answer.predicted, found.answer.confidence, *[None] * len(blank)]
            for found, row in chosen
        )
    say(f"Chose {len(chosen):,} rows. Fill in their {label!r} column, and train with both files.")
