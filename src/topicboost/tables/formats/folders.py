"""Whole files as documents: one alone, a mailbox, or a folder with a subfolder for each label."""

import re
from collections.abc import Iterator
from pathlib import Path

from topicboost.errors import DataError
from topicboost.limits import DOCUMENT_BYTES, JSON_BYTES
from topicboost.tables.cells import quoted
from topicboost.tables.columns import Columns
from topicboost.tables.formats import documents
from topicboost.tables.formats.documents import Extract
from topicboost.tables.names import SPLITS
from topicboost.tables.streams import BLOCK_BYTES, Stream, reading
from topicboost.tables.table import Chunks, Notes, Request, Table

_CLUTTER = re.compile(r"(?i)\..*|~\$.*|.*~|__macosx|__pycache__|thumbs\.db|desktop\.ini")
_README = re.compile(r"(?i)(readme|licen[cs]e)(\.(txt|md|rst))?")
_TABLE = re.compile(r"(?i).*\.(csv|tsv|jsonl|ndjson|parquet|xlsx?|ods)(\.gz)?")
_MAIL_START = re.compile(rb"(?m)^From \S+ .*\d\d:\d\d.*\n")


def open_document(stream: Stream, kind: str, suffix: str, request: Request) -> Table:
    """One PDF, DOCX, HTML or e-mail file as a table of one row; a mailbox as a row for each mail."""
    is_mailbox = _MAIL_START.match(stream.head)
    data = stream.whole(JSON_BYTES if is_mailbox else DOCUMENT_BYTES)

    def chunks(notes: Notes) -> Chunks:
        for part in _MAIL_START.split(data)[1:] if is_mailbox else [data]:
            if found := _extracted(part, ".eml" if is_mailbox else suffix, stream.name, request, notes):
                yield [[stream.name, found.title, found.text]]

    return Table(stream.name, kind, ["file", "title", "text"], [], chunks, fixed=Columns(("text",), "title"))


def open_folder(name: str, request: Request) -> Table:
    """A row for each file in the folder."""
    listing = Notes()
    with reading(name):
        root = Path(name).resolve()
        files = [file.relative_to(root) for file in _files(root, root, set(root.parents), listing)]
        classes = list(dict.fromkeys(file.parts[0] for file in files if len(file.parts) > 1))
        _check_layout(name, files, classes, request)
        with (root / files[0]).open("rb") as first:  # Mail is often kept in files with no extension.
            titled = bool(documents.kind_of(first.read(BLOCK_BYTES), ""))
    titled = titled or any(file.suffix.lower() in documents.SUFFIXES for file in files)
    header = ["file", *["title"] * titled, "text", *["label"] * bool(classes)]

    def chunks(notes: Notes) -> Chunks:
        for file in files:
            place, label = file.as_posix(), file.parts[0] if len(file.parts) > 1 else ""
            if classes and not label and request.labels == "required":
                notes.add("Files left out because they are in no label's folder", place)
                continue
            with reading(place), (root / file).open("rb") as opened:
                data = opened.read(min((root / file).stat().st_size, DOCUMENT_BYTES) + 1)
            if len(data) > DOCUMENT_BYTES:
                notes.add(f"Files left out because they are over {DOCUMENT_BYTES:,} bytes", place)
            elif found := _extracted(data, file.suffix.lower(), place, request, notes):
                notes.add(f"Files in {found.form}", place)
                texts = [found.title, found.text] if titled else ["\n".join(filter(None, found[:2]))]
                yield [[place, *texts, label][: len(header)]]

    # Folders such as 2023 and 2024 are not labels to a model that knows other ones.
    dubious = request.labels == "optional" and request.known_labels and not request.knows(classes)
    fixed = Columns(("text",), "title" if titled else None, ("label",) if classes and not dubious else ())
    return Table(name, "a folder", header, [], chunks, listing.sentences(), fixed=fixed)


def _check_layout(name: str, files: list[Path], classes: list[str], request: Request) -> None:
    if not files:
        raise DataError(f"The folder {name} holds no documents.")
    if all(_TABLE.fullmatch(file.name) for file in files):
        raise DataError(f"The folder {name} holds tables, such as {files[0]}. Name the files themselves.")
    are_splits = SPLITS.issuperset(map(str.casefold, classes)) and any(len(file.parts) > 2 for file in files)
    if are_splits and request.labels == "required":
        raise DataError(f"The subfolders {quoted(classes)} of {name} are not labels. Name one of them.")


def _files(folder: Path, root: Path, visited: set[Path], notes: Notes) -> Iterator[Path]:
    """The files under `folder`. Each real folder is visited once, under its own name if it is in `root`."""
    for entry in sorted(folder.iterdir()):
        is_document = entry.is_file() and not _README.fullmatch(entry.name)
        if _CLUTTER.fullmatch(entry.name) or not (is_document or entry.is_dir()):
            notes.add("Hidden, system and README files, and broken links, left out", entry.name)
        elif is_document:
            yield entry
        elif (real := entry.resolve()) in visited or (entry.is_symlink() and real.is_relative_to(root)):
            notes.add("Links left out because their folders are read anyway", entry.name)
        else:
            visited.add(real)
            yield from _files(entry, root, visited, notes)


def _extracted(data: bytes, suffix: str, place: str, request: Request, notes: Notes) -> Extract | None:
    try:
        found = documents.extract(data, documents.kind_of(data, suffix), request.encoding)
    except documents.UnreadableError as reason:
        notes.add(f"Files left out because they {reason}", place)
        return None
    notes.add("Files with damaged bytes, each read as \ufffd", place, count="\ufffd" in found.text)
    return found
