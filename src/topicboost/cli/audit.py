"""`topicboost audit`."""

from typing import Annotated

from cyclopts import Parameter

from topicboost.cli.console import say, working
from topicboost.cli.loading import corpus_from, rereadable
from topicboost.cli.options import NOTE, Data, Reading, RowsOutput, Seed, Threads, check_rows_output
from topicboost.corpus.from_files import open_inputs
from topicboost.review.label_audit import Suspect, audit_corpus
from topicboost.review.suggestions import check_how_many
from topicboost.tables import with_added, write_rows
from topicboost.text.documents import as_documents


def audit(
    data: Data,
    /,
    *,
    n: Annotated[int, Parameter(name="-n")] = 100,
    output: RowsOutput = None,
    seed: Seed = 0,
    threads: Threads = None,
    reading: Reading = Reading(),
) -> None:
    """Find the rows whose label is probably wrong, and copies of a text that differ in label.

    Each comes with its likely label, and a note of its place in DATA and of the evidence.

    Parameters
    ----------
    data
        Labelled documents.
    n
        How many doubtful rows to list, at most. Conflicting copies follow them.
    """
    check_how_many(n)
    check_rows_output(output, [data])
    with working(threads), rereadable([data]) as paths:
        inputs = open_inputs(paths, (), reading.columns, reading.encoding, sheet=reading.sheet)
        with corpus_from(inputs, None) as corpus:
            result = audit_corpus(corpus, n, seed)
        source, start, rows = inputs[0].source, 0, {}
        suspects = {suspect.row: suspect for suspect in result.suspects}
        for batch in source.batches():
            documents = as_documents(batch.fields)
            for place in (place for place in range(len(batch)) if start + place in suspects):
                suspect = result.explained(suspects[start + place], documents.take([place]))
                rows[suspect.row] = [
                    *batch.rows[place],
                    suspect.predicted,
                    suspect.confidence,
                    _note(suspect),
                ]
            start += len(batch)
    with write_rows(
        output, with_added(source.header, ["predicted", "confidence", NOTE]), like=source
    ) as write:
        write(rows[row] for row in suspects)
    conflicts = sum(bool(suspect.conflicts) for suspect in result.suspects)
    say(f"Listed {len(rows):,} rows, the most doubtful first. Copies with conflicting labels: {conflicts:,}.")


def _note(suspect: Suspect) -> str:
    others = ", ".join(str(row + 1) for row in suspect.conflicts)
    parts = (
        f"document {suspect.row + 1}",
        others and f"same text, other label: document {others}",
        suspect.evidence,
    )
    return " | ".join(filter(None, parts))
