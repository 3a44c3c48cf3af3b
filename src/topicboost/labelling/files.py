"""A project's data files: those that it was opened with, and those that it keeps a copy of."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from topicboost import limits
from topicboost.atomic import StrPath
from topicboost.errors import DataError, SettingError
from topicboost.labelling.opening import SETTING, read_copy, read_files
from topicboost.labelling.store import Store
from topicboost.labelling.workspace import Workspace
from topicboost.tables import InputOptions

MOST_BYTES = 200_000_000  # of a file that the project keeps a copy of
TOO_LARGE = "Name the file after the others in the command, and it is read where it is."


class FileSet:
    """The data files of a `LabellingProject`. Iterating gives their names.

    Attributes
    ----------
    notes : list of str
        Sentences on what was read.

    Examples
    --------
    >>> from topicboost import LabellingProject
    >>> with LabellingProject("examples/tickets.csv", "tickets.sqlite") as project:
    ...     project.files.add("examples/new_tickets.csv")
    ...     list(project.files)
    ['tickets.csv', 'new_tickets.csv']
    """

    def __init__(
        self, store: Store, workspace: Workspace, data: Sequence[StrPath], options: InputOptions
    ) -> None:
        self._store, self._workspace = store, workspace
        files = read_files(data, store, options)
        workspace.load(files)
        named = [file.name for file in files if not file.kept]
        self._left_out = [name for name in store.records[SETTING].get("files", ()) if name not in named]
        store.write({(SETTING, "files"): named, (SETTING, "columns"): files[0].source.columns.to_json()})

    def __iter__(self) -> Iterator[str]:
        return (file.name for file in self._workspace.collection.files)

    @property
    def notes(self) -> list[str]:
        """Sentences on what was read."""
        collection = self._workspace.collection
        notes = [note for file in collection.files for note in file.notes]
        if self._left_out:
            notes.append(f"Opened last time but not named now, and so left out: {', '.join(self._left_out)}.")
        if gone := len(collection) - collection.n_rows:
            notes.append(f"Texts that you labelled and that are no longer in the data: {gone:,}.")
            notes[-1] += " Their labels are kept, and the model still learns from them."
        return notes

    def add(self, path: StrPath) -> None:
        """Add a file's rows after the others. The project keeps a copy, so the file need not be named again.

        Parameters
        ----------
        path : str or path
        """
        try:
            limits.check_limit(Path(path).stat().st_size, MOST_BYTES, "bytes in an added file", TOO_LARGE)
            content = Path(path).read_bytes()
        except OSError as error:
            raise DataError(f"Cannot read {path}: {error.strerror}.") from error
        self._add(Path(path).name, content)

    def remove(self, name: str) -> None:
        """Remove a file that was added. The labels that the user gave its rows still teach the model.

        Parameters
        ----------
        name : str
        """
        with self._workspace.busy:
            files = self._workspace.collection.files
            others = [file for file in files if not (file.kept and file.name == name)]
            if len(others) == len(files):
                raise SettingError(f"No file {name} was added to this project.")
            self._workspace.load(others, lambda: self._store.keep_file(name, None))

    def _add(self, name: str, content: bytes) -> None:
        if Path(name).name != name or name in ("", "..") or not name.isprintable():
            raise SettingError(f"{name!r} is not the name of a file.")
        with self._workspace.busy:
            files = self._workspace.collection.files
            if name in self:
                raise SettingError(f"The project has a file {name} already. If this is another, rename it.")
            added = read_copy(name, content, like=files[0])
            self._workspace.load([*files, added], lambda: self._store.keep_file(name, content))
