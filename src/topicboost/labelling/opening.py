"""Find a project's file, and read its data."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from topicboost.atomic import StrPath, as_output_error, check_output, is_stream
from topicboost.errors import DataError, SettingError, TopicBoostError
from topicboost.labelling.collection import DataFile
from topicboost.labelling.store import Store
from topicboost.tables import Columns, InputOptions

SETTING = "setting"
_SUFFIX = ".labels.sqlite"


def project_path(data: Sequence[StrPath], chosen: StrPath | None) -> Path:
    """The project file: the `chosen` one, or else one beside the first data file and named after it."""
    if not data:
        raise SettingError("Name at least one file or folder of documents.")
    for path in data:
        if os.fspath(path) == "-" or is_stream(path):
            raise SettingError("A project must be able to read its data again. Save it as a file first.")
        if not Path(path).exists():
            raise DataError(f"There is no file or folder {path}.")
        if os.fspath(path).endswith(_SUFFIX):
            raise SettingError(f"{path} is a project. Name its data file, and the project opens with it.")
    first = Path(os.path.abspath(data[0]))  # noqa: PTH100 (`resolve` would follow a link to another folder)
    stem = first.name if first.is_dir() else Path(first.name.removesuffix(".gz")).stem
    path = first.with_name(stem + _SUFFIX) if chosen is None else Path(chosen).absolute()
    try:
        check_output(path, data)
    except TopicBoostError as error:
        raise type(error)(f"{error} --project names the file in which your labels are kept.") from error
    return path


def input_options(reading: Mapping[str, Any]) -> InputOptions:
    """The options of `topicboost.read`, as keyword arguments give them."""
    if unknown := set(reading) - {field.name for field in fields(InputOptions)}:
        raise TypeError(f"Unknown options for reading: {', '.join(sorted(unknown))}.")
    options = {name: value for name, value in reading.items() if value is not None}
    for name in options.keys() & {"text", "label"}:
        columns = [options[name]] if isinstance(options[name], str | int) else options[name]
        options[name] = tuple(map(str, columns))
    return InputOptions(**options)


def read_files(data: Sequence[StrPath], store: Store, options: InputOptions) -> list[DataFile]:
    """The named files, with the columns of last time where they have them; then the project's own copies."""
    saved = store.records[SETTING].get("columns")
    columns = Columns.from_json(saved) if saved else None
    files: list[DataFile] = []
    for path in {Path(path).resolve(): path for path in data}.values():
        source = options.open(path, "optional", trained=files[0].source.columns if files else columns)
        files.append(DataFile.read(source, Path(path).resolve().name))
    named = {file.name for file in files}  # A file that was added and is now named is read only once.
    return files + [
        read_copy(name, content, files[0]) for name, content in store.files() if name not in named
    ]


def read_copy(name: str, content: bytes, like: DataFile) -> DataFile:
    """A file from its bytes, with the columns of `like` where it has them."""
    with as_output_error(f"a temporary copy of {name}"), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, Path(name).name)
        path.write_bytes(content)
        try:
            options = InputOptions(exact_labels=like.source.exact_labels)
            return DataFile.read(options.open(path, "optional", trained=like.source.columns), name, kept=True)
        except TopicBoostError as error:
            raise type(error)(str(error).replace(str(path), name)) from error
