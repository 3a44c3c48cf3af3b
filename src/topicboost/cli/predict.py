"""`topicboost predict`."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from topicboost import load, progress
from topicboost.cli.console import say, working
from topicboost.cli.options import (
    NOTE,
    Cluster,
    Data,
    ModelEncoder,
    ModelPath,
    Overwrite,
    ReadingOptions,
    RowsOutput,
    Threads,
    batches,
    check_rows_output,
)
from topicboost.model.answers import NO_KNOWN_WORDS, Answer, check_answer_settings
from topicboost.model.change import UnfamiliarTally
from topicboost.tables import Batch, with_added, write_rows
from topicboost.text.documents import as_documents


def predict(
    model: ModelPath,
    data: Data = "-",
    /,
    *,
    output: RowsOutput = None,
    overwrite: Overwrite = False,
    top_k: int = 1,
    threshold: float | None = None,
    pretrained: ModelEncoder = None,
    threads: Threads = None,
    cluster: Cluster = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Label documents: each input row, then `predicted`, `confidence`, `prediction_note` and `unfamiliar`.

    Parameters
    ----------
    data
        A table, a document, a folder, or - for standard input, whose lines are answered as they arrive.
    top_k
        Also give the next likeliest labels, as predicted_2, confidence_2 and so on.
    threshold
        Leave `predicted` empty where the confidence is below this.
    """
    check_answer_settings(top_k, threshold)
    check_rows_output(output, [model, data], overwrite)
    loaded = load(model, pretrained)
    source = reading.open_for(loaded, data, "none")
    ranks = range(2, min(top_k, len(loaded.labels.names)) + 1)
    added = [
        "predicted",
        "confidence",
        *(f"{name}_{rank}" for rank in ranks for name in ("predicted", "confidence")),
        NOTE,
        "unfamiliar",
    ]
    unknown, unfamiliar = 0, UnfamiliarTally(loaded.familiarity)
    with contextlib.ExitStack() as stack:
        stack.enter_context(working(threads, bars=output is not None))
        answered: Iterator[tuple[Batch, list[Answer]]]
        if cluster is None:
            answer = partial(loaded.answer, top_k=top_k, threshold=threshold)
            answered = ((batch, answer(as_documents(batch.fields))) for batch in batches(source))
        else:
            from topicboost.cluster import connect, stream

            answered = stream(
                stack.enter_context(connect(cluster)), loaded, batches(source), top_k, threshold
            )
        write = stack.enter_context(write_rows(output, with_added(source.header, added), like=source))
        advance = stack.enter_context(progress.step("Labelling"))
        for batch, answers in answered:
            write([*row, *_cells(found)] for row, found in zip(batch.rows, answers, strict=True))
            unknown += sum(not found.known for found in answers)
            unfamiliar.add(found.unfamiliar for found in answers)
            advance(len(batch))
    if unknown:
        say(f"Rows with no known words, which get the commonest label and are marked in {NOTE}: {unknown:,}.")
    if unfamiliar.changed:
        say(unfamiliar.describe())


def _cells(answer: Answer) -> list[Any]:
    runners_up = [cell for runner_up in answer.top[1:] for cell in runner_up]
    note = None if answer.known else NO_KNOWN_WORDS
    return [answer.predicted, answer.confidence, *runners_up, note, answer.unfamiliar]
