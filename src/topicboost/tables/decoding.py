"""Bytes to lines of text."""

import codecs
import io
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from topicboost.errors import DataError, LimitError, SettingError
from topicboost.limits import DOCUMENT_CHARACTERS
from topicboost.tables.notes import Notes
from topicboost.tables.streams import Stream

# Below this, the bytes fit no language in the encoding found. One damaged byte is enough to cause it.
DOUBTFUL = 0.005
DAMAGED = "Damaged bytes, each read as \ufffd"
_LINE_CHARACTERS = 8 * DOCUMENT_CHARACTERS  # JSON spends six characters on an escaped one

Lines = Iterator[list[str] | None]  # None: a live pipe has nothing more for the moment


class Detected(NamedTuple):
    encoding: str | None  # None if the bytes are not text
    confidence: float


def detect(data: bytes) -> Detected:
    import chardet

    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
        max_bytes=max(len(data), 1),
    )
    # chardet's superset of ASCII is cp1252, but what follows an ASCII start is far more often UTF-8.
    ascii_only = found["encoding"] == "cp1252" and data.isascii()
    return Detected("utf-8" if ascii_only else found["encoding"], found["confidence"])


def check_encoding(encoding: str) -> None:
    try:
        b"text".decode(encoding, "replace")
    except (LookupError, ValueError):
        raise SettingError(
            f"--encoding {encoding} is not a known text encoding. Examples: utf-8, cp1252, gb18030, utf-16."
        ) from None


class Text:
    """A stream as text, in the encoding given or else the one detected."""

    def __init__(self, stream: Stream, encoding: str | None) -> None:
        self.stream, self.name = stream, stream.name
        self._errors = "replace" if encoding else "strict"
        self.encoding = encoding or self._detected()
        self.start = "".join(filter(None, self._decoded([stream.head], Notes(), final=stream.complete)))
        self.first_lines = _split(self.start)
        if len(self.first_lines) > 1 and not stream.complete and not self.start.endswith("\n"):
            self.first_lines.pop()  # it is cut short

    def whole(self, notes: Notes) -> str:
        return "".join(filter(None, self._decoded(self.stream.blocks(), notes)))

    def lines(self, notes: Notes) -> Lines:
        """Lines with their ends. Only CR and LF end a line: U+0085 and its like belong to the text."""
        unfinished: list[str] = []
        length = 0
        for text in self._decoded(self.stream.blocks(), notes):
            if text is None:
                yield None
            elif "\n" in text or "\r" in text:
                lines = _split("".join([*unfinished, text]))
                # A last CR may be half of a CRLF.
                unfinished, length = [] if lines[-1].endswith("\n") else [lines.pop()], 0
                yield lines
            else:
                unfinished.append(text)
                length += len(text)
                if length > _LINE_CHARACTERS:
                    raise LimitError(
                        f"{self.name} has a line far over the limit of {DOCUMENT_CHARACTERS:,} characters."
                    )
        yield _split("".join(unfinished))

    def _detected(self) -> str:
        encoding, confidence = detect(self.stream.head)
        if encoding is None:
            raise DataError(
                f"{self.name} is not text, a workbook or Parquet. If it is text, name its --encoding."
            )
        if confidence < DOUBTFUL:
            raise DataError(
                f"Cannot tell the encoding of {self.name}; it may hold damaged bytes or mix encodings. "
                "Name it with --encoding, such as utf-8, cp1252 or gb18030."
            )
        return encoding

    def _decoded(
        self, blocks: Iterable[bytes | None], notes: Notes, *, final: bool = True
    ) -> Iterator[str | None]:
        decoder = codecs.getincrementaldecoder(self.encoding)(self._errors)
        started = False
        try:
            for block in blocks:
                text = None if block is None else decoder.decode(block)
                if text and not started:
                    text, started = text.lstrip("\ufeff"), True
                if text and "\ufeff" in text:  # files joined end to end each bring their own mark
                    text = text.replace("\n\ufeff", "\n")
                if text and self._errors == "replace":
                    notes.add(DAMAGED, count=text.count("\ufffd"))
                yield text
            yield decoder.decode(b"", final)
        except UnicodeError as error:
            raise DataError(
                f"{self.name} is not {self.encoding} throughout ({error}). Name its --encoding, such as "
                "utf-8, cp1252 or gb18030; any damaged bytes are then replaced and counted."
            ) from error


def _split(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()
