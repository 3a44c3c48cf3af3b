"""`topicboost audit`."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from topicboost.cli.console import say, working
from topicboost.cli.loading import corpus_from, rereadable
from topicboost.cli.options import (
    NOTE,
    Data,
    Overwrite,
    ReadingOptions,
    RowsOutput,
    Seed,
    Threads,
    check_rows_output,
)
from topicboost.review.label_audit import Audit, audit_corpus
from topicboost.review.suggestions import check_how_many
from topicboost.review.suspects import Suspect
from topicboost.tables import Source, with_added, write_rows
from topicboost.tables.names import distinct
from topicboost.text.documents import as_documents


def audit(
    *data: Data,
    n: Annotated[int, Parameter(name="-n")] = 100,
    output: RowsOutput = None,
    overwrite: Overwrite = False,
    pretrained: str | None = None,
    seed: Seed = 0,
    threads: Threads = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Find the rows whose label is probably wrong, and copies of a text that differ in label.

    Each comes with its likely label, and a note of its place in DATA and of the evidence.

    Parameters
    ----------
    data
        Labelled documents, as for `train`.
    n
        How many doubtful rows to list, at most. Conflicting copies follow them.
    pretrained
        An encoder to judge the documents' meanings by: auto, a name or a folder.
    """
    check_how_many(n)
    check_rows_output(output, data, overwrite)
    with working(threads), rereadable(data) as paths:
        inputs = reading.open_inputs(paths)
        with corpus_from(inputs, None, keep_text=pretrained is not None) as corpus:
            result = audit_corpus(corpus, n, seed, pretrained)
        sources = [given.source for given in inputs]
        places = _Places(sources)
        found = {suspect.row: (suspect, cells) for suspect, cells in _read_again(sources, result, places)}
    header = list(dict.fromkeys(name for source in sources for name in distinct(source.header)))
    like = sources[0] if len(sources) == 1 else None
    written = with_added(like.header if like else header, ["predicted", "confidence", NOTE])
    with write_rows(output, written, like=like) as write:
        write(
            [*map(cells.get, header), suspect.predicted, suspect.confidence, _note(suspect, places)]
            for suspect, cells in (found[listed.row] for listed in result.suspects)
        )
    conflicts = sum(bool(suspect.conflicts) for suspect in result.suspects)
    say(
        f"Listed {len(found):,} rows, the most doubtful first. Copies with conflicting labels: {conflicts:,}."
    )


class _Places:
    """Names a row of the whole input by its file and its place there."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.starts: list[int] = []
        self._names = [f" of {source.name}" if len(sources) > 1 else "" for source in sources]

    def name(self, row: int) -> str:
        file = int(np.searchsorted(self.starts, row, "right")) - 1
        return f"{row - self.starts[file] + 1}{self._names[file]}"


def _read_again(
    sources: Sequence[Source], result: Audit, places: _Places
) -> Iterator[tuple[Suspect, dict[str, Any]]]:
    """Each suspect with its evidence and its cells by column. Notes in `places` where each file starts."""
    suspects, start = {suspect.row: suspect for suspect in result.suspects}, 0
    for source in sources:
        places.starts.append(start)
        for batch in source.batches():
            documents = as_documents(batch.fields)
            for place in range(len(batch)):
                if suspect := suspects.get(start + place):
                    cells = dict(zip(distinct(source.header), batch.rows[place], strict=True))
                    yield result.explained(suspect, documents.take([place])), cells
            start += len(batch)


def _note(suspect: Suspect, places: _Places) -> str:
    parts = [f"document {places.name(suspect.row)}"]
    if suspect.conflicts:
        parts.append(f"same text, other label: document {', '.join(map(places.name, suspect.conflicts))}")
    if suspect.evidence:
        parts.append(suspect.evidence)
    return " | ".join(parts)
