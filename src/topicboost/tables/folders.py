"""A folder of documents, a file each, with a subfolder for each label."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from topicboost.errors import DataError
from topicboost.limits import DOCUMENT_CHARACTERS, check_limit
from topicboost.tables.columns import Columns, Request
from topicboost.tables.decoding import DOUBTFUL, detect
from topicboost.tables.notes import Notes, quoted
from topicboost.tables.streams import reading
from topicboost.tables.table import Chunks, Table

_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|__macosx|__pycache__|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.(txt|md|rst))?",
    re.IGNORECASE,
)
_TABLE = re.compile(r".*\.(csv|tsv|jsonl|ndjson|parquet|xlsx?|ods)(\.gz)?", re.IGNORECASE)
_SPLITS = {"train", "training", "test", "testing", "dev", "val", "valid", "validation"}


def open_folder(root: Path, name: str, request: Request) -> Table:
    with reading(name):
        classes = [entry.name for entry in _entries(root, Notes()) if entry.is_dir()]
        first = next(_files(root, Notes()), None)
        _check_layout(root, name, classes, first, request)
    # Folders such as 2023 and 2024 are not labels to a model that knows other ones.
    dubious = request.labels == "optional" and request.known_labels and not request.knows(classes)

    def chunks(notes: Notes) -> Chunks:
        with reading(name):
            for file in _files(root, notes):
                parts = file.relative_to(root).parts
                place = "/".join(parts)
                if classes and len(parts) == 1 and request.labels == "required":
                    notes.add("Files left out because they are in no label's folder", place)
                elif (text := _read(file, place, request.encoding, notes)) is not None:
                    yield [[place, text, parts[0] if len(parts) > 1 else ""][: len(header)]]

    header = ["file", "text", "label"] if classes else ["file", "text"]
    fixed = Columns(("text",), label="label" if classes and not dubious else None)
    return Table("a folder", header, [], chunks, fixed=fixed)


def _check_layout(root: Path, name: str, classes: list[str], first: Path | None, request: Request) -> None:
    if first is None:
        raise DataError(f"The folder {name} holds no documents.")
    if all(_TABLE.fullmatch(file.name) for file in _files(root, Notes())):
        raise DataError(f"The folder {name} holds tables, such as {first.name}. Name the files themselves.")
    if request.labels != "required":
        return
    if not classes:
        raise DataError(
            f"The folder {name} has no labels. Put each label's files in a subfolder named for it."
        )
    splits = [folder for folder in classes if folder.casefold() in _SPLITS]
    if len(splits) == len(classes) and any(entry.is_dir() for entry in _entries(root / splits[0], Notes())):
        raise DataError(
            f"The subfolders {quoted(splits)} of {name} are not labels. Name one of them instead."
        )


def _entries(folder: Path, notes: Notes) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        # A folder may well be the label "license".
        if _CLUTTER.fullmatch(entry.name) and not (entry.is_dir() and entry.name[0].isalpha()):
            notes.add("Hidden, system and README files left out", entry.name)
        else:
            yield entry


def _files(folder: Path, notes: Notes, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that is being read
        return
    for entry in _entries(folder, notes):
        if entry.is_dir():
            yield from _files(Path(entry), notes, (*above, real))
        elif entry.is_file():
            yield Path(entry)
        else:
            notes.add("Broken links and special files left out", entry.name)


def _read(file: Path, place: str, encoding: str | None, notes: Notes) -> str | None:
    with reading(place):
        check_limit(file.stat().st_size, 4 * DOCUMENT_CHARACTERS, f"bytes in {place}", "Split it or move it.")
        data = file.read_bytes()
    found, confidence = detect(data)
    if found is None:
        notes.add("Files left out because they are not plain text", place)
        return None
    if not encoding and confidence < DOUBTFUL:
        notes.add("Files whose encoding is doubtful; name it with --encoding", f"{place} as {found}")
    notes.add(f"Files in {encoding or found}")
    text = data.decode(encoding or found, "replace")
    if "\ufffd" in text:
        notes.add("Files with damaged bytes, each read as \ufffd", place)
    return text.removeprefix("\ufeff")
