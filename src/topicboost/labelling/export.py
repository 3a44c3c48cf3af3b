"""The finished table: every row of every file, with its final label."""

from collections.abc import Iterator, Sequence

import numpy as np

from topicboost.atomic import StrPath
from topicboost.labelling.collection import SOURCE_COLUMN, DataFile
from topicboost.labelling.views import View
from topicboost.tables import with_added, write_rows
from topicboost.tables.cells import Cell
from topicboost.tables.names import distinct
from topicboost.text.column_names import folded

_FILE_COLUMN = "source_file"


def write_table(view: View, path: StrPath, multilabel: bool) -> None:
    """Write the files' own cells, and then each row's label, its source and its confidence."""
    files = view.collection.files
    added = [*[_FILE_COLUMN] * (len(files) > 1), "label", SOURCE_COLUMN, "confidence"]
    header, cells = _stacked(files)
    finals = view.final_labels(np.arange(view.collection.n_rows))

    def rows() -> Iterator[list[Cell]]:
        for own, (labels, source, confidence) in zip(cells, finals, strict=True):
            if not source:
                yield [*own, None, None, None]
            else:
                label = labels if multilabel else labels[0]
                yield [*own, label, source, 1.0 if confidence is None else confidence]

    like = files[0].source if len(files) == 1 else None
    choices = None if multilabel else {"label": sorted(view.names.values())}
    with write_rows(path, with_added(header, added), like=like, choices=choices, replaceable=False) as write:
        write(rows())


def _stacked(files: Sequence[DataFile]) -> tuple[list[str], Iterator[list[Cell]]]:
    """The header and rows of the files, one under another. Several are matched by their columns' names."""
    if len(files) == 1:
        return files[0].source.header, iter(files[0].cells)
    names: dict[str, str] = {}
    for file in files:
        for name in distinct(file.source.header):
            names.setdefault(folded(name), name)

    def rows() -> Iterator[list[Cell]]:
        for file in files:
            place_of = {folded(name): place for place, name in enumerate(distinct(file.source.header))}
            places = [place_of.get(name) for name in names]
            for row in file.cells:
                yield [*(None if place is None else row[place] for place in places), file.name]

    return list(names.values()), rows()
