"""Whole files as documents: one alone, a mailbox, or a folder with a subfolder for each label."""

import re
from collections.abc import Iterator
from pathlib import Path

from topicboost.errors import DataError
from topicboost.limits import DOCUMENT_BYTES, JSON_BYTES
from topicboost.tables.cells import Row
from topicboost.tables.columns import Columns, Request
from topicboost.tables.formats import documents
from topicboost.tables.names import SPLITS
from topicboost.tables.notes import Notes, quoted
from topicboost.tables.streams import BLOCK_BYTES, Stream, reading
from topicboost.tables.table import Chunks, Table

_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|__macosx|__pycache__|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.(txt|md|rst))?",
    re.IGNORECASE,
)
_TABLE = re.compile(r".*\.(csv|tsv|jsonl|ndjson|parquet|xlsx?|ods)(\.gz)?", re.IGNORECASE)
_MAIL_START = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n", re.MULTILINE)


def open_document(stream: Stream, kind: str, request: Request) -> Table:
    """One PDF, DOCX, HTML or e-mail file as a table of one row; a mailbox as a row for each mail."""
    is_mailbox = _MAIL_START.match(stream.head)
    data = stream.whole(JSON_BYTES if is_mailbox else DOCUMENT_BYTES)

    def chunks(notes: Notes) -> Chunks:
        for part in _MAIL_START.split(data)[1:] if is_mailbox else [data]:
            if found := _extracted(part, kind, stream.name, request.encoding, notes):
                yield [[stream.name, found.title, found.text]]

    return Table(kind, ["file", "title", "text"], [], chunks, fixed=Columns(("text",), "title"))


def open_folder(root: Path, name: str, request: Request) -> Table:
    """A row for each file under `root`."""
    listing = Notes()
    with reading(name):
        files = list(_files(root, root.resolve(), set(), listing))
        places = [file.relative_to(root).parts for file in files]
        classes = list(dict.fromkeys(parts[0] for parts in places if len(parts) > 1))
        _check_layout(name, places, classes, request)
        with files[0].open("rb") as first:  # Mail is often kept in files with no extension.
            titled = bool(documents.kind_of(first.read(BLOCK_BYTES), ""))
    titled = titled or any(file.suffix.lower() in documents.SUFFIXES for file in files)
    # Folders such as 2023 and 2024 are not labels to a model that knows other ones.
    dubious = request.labels == "optional" and request.known_labels and not request.knows(classes)

    def chunks(notes: Notes) -> Chunks:
        rows: list[Row] = []
        size = 0
        for file, parts in zip(files, places, strict=True):
            place, label = "/".join(parts), parts[0] if len(parts) > 1 else ""
            if classes and not label and request.labels == "required":
                notes.add("Files left out because they are in no label's folder", place)
            elif found := _read(file, place, request.encoding, notes):
                texts = [found.title, found.text] if titled else ["\n".join(filter(None, found[:2]))]
                rows.append([place, *texts, label][: len(header)])
                size += len(found.text)
            if size > BLOCK_BYTES:
                yield rows
                rows, size = [], 0
        yield rows

    header = ["file", *["title"] * titled, "text", *["label"] * bool(classes)]
    labels = ("label",) if classes and not dubious else ()
    fixed = Columns(("text",), "title" if titled else None, labels)
    return Table("a folder", header, [], chunks, listing.sentences(), fixed)


def _check_layout(name: str, places: list[tuple[str, ...]], classes: list[str], request: Request) -> None:
    if not places:
        raise DataError(f"The folder {name} holds no documents.")
    if all(_TABLE.fullmatch(parts[-1]) for parts in places):
        raise DataError(
            f"The folder {name} holds tables, such as {places[0][-1]}. Name the files themselves."
        )
    are_splits = all(folder.casefold() in SPLITS for folder in classes)
    if request.labels == "required" and are_splits and any(len(parts) > 2 for parts in places):
        raise DataError(
            f"The subfolders {quoted(classes)} of {name} are not labels. Name one of them instead."
        )


def _files(folder: Path, root: Path, visited: set[Path], notes: Notes) -> Iterator[Path]:
    """The files under `folder`. Each real folder is visited once, under its own name if it is in `root`."""
    for entry in sorted(folder.iterdir()):
        is_folder = entry.is_dir()
        # A folder may well be the label "license".
        if _CLUTTER.fullmatch(entry.name) and not (is_folder and entry.name[0].isalpha()):
            notes.add("Hidden, system and README files left out", entry.name)
        elif is_folder:
            real = entry.resolve()
            leads_back = entry.is_symlink() and (real.is_relative_to(root) or root.is_relative_to(real))
            if leads_back or real in visited:
                notes.add("Links left out because their folders are read anyway", entry.name)
            else:
                visited.add(real)
                yield from _files(entry, root, visited, notes)
        elif entry.is_file():
            yield entry
        else:
            notes.add("Broken links and special files left out", entry.name)


def _read(file: Path, place: str, encoding: str | None, notes: Notes) -> documents.Extract | None:
    with reading(place):
        if file.stat().st_size > DOCUMENT_BYTES:
            notes.add(f"Files left out because they are over the limit of {DOCUMENT_BYTES:,} bytes", place)
            return None
        data = file.read_bytes()
    found = _extracted(data, documents.kind_of(data, file.suffix.lower()), place, encoding, notes)
    if found:
        notes.add(f"Files in {found.form}", place)
    return found


def _extracted(
    data: bytes, kind: str | None, place: str, encoding: str | None, notes: Notes
) -> documents.Extract | None:
    try:
        found = documents.extract(data, kind, encoding)
    except documents.UnreadableError as reason:
        notes.add(f"Files left out because they {reason}", place)
        return None
    notes.add("Files with damaged bytes, each read as \ufffd", place, count="\ufffd" in found.text)
    return found
