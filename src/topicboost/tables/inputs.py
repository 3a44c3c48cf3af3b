"""Opening users' inputs with the options that they gave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from topicboost.atomic import StrPath
from topicboost.errors import SettingError
from topicboost.tables.columns import Columns, LabelNeed
from topicboost.tables.source import Source, open_source


class Input(NamedTuple):
    """One opened input of a command that learns."""

    source: Source
    labelled: bool = True  # False: ignore any labels that it has


@dataclass(frozen=True)
class InputOptions:
    """How to read files. The fields are those of `topicboost.read`."""

    text: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    title: str | None = None
    separator: str | None = None
    exact_labels: bool = False
    sheet: str | None = None
    encoding: str | None = None

    def open(
        self,
        path: StrPath,
        labels: LabelNeed,
        *,
        trained: Columns | None = None,
        known_labels: Sequence[str] = (),
        extra: Sequence[str] = (),
    ) -> Source:
        """Open a file, a folder or "-", and settle its columns."""
        chosen = Columns(self.text, self.title, next(iter(self.label), None))
        source = open_source(
            path,
            chosen,
            encoding=self.encoding,
            sheet=self.sheet,
            labels=labels,
            trained=trained,
            known_labels=known_labels,
            extra=extra,
        )
        source.exact_labels = self.exact_labels
        return source

    def open_inputs(
        self,
        paths: Sequence[StrPath],
        unlabelled: Sequence[StrPath] = (),
        labels: LabelNeed = "required",
        extra: Sequence[str] = (),
    ) -> list[Input]:
        """Open every input before any is read, so that a mistake shows at once. The first sets the columns."""
        if not paths:
            raise SettingError("Name at least one file or folder of documents.")
        first = self.open(paths[0], labels, extra=extra)
        later = [self.open(path, labels, trained=first.columns, extra=extra) for path in paths[1:]]
        pool = [replace(self, label=()).open(path, "none", trained=first.columns) for path in unlabelled]
        return [*map(Input, [first, *later]), *(Input(source, labelled=False) for source in pool)]
