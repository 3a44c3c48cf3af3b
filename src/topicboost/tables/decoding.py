"""Bytes to lines of text."""

import codecs
import io
from collections.abc import Iterable, Iterator

from topicboost.errors import DataError
from topicboost.limits import DOCUMENT_CHARACTERS, check_limit
from topicboost.tables.streams import BLOCK_BYTES, Stream

# What programs save today. Subsets and look-alikes of these, such as ISO 8859-15, would only be mistaken
# for them, and turn curly quotes into control characters.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2", "cp949", "cp874", "koi8-r", "koi8-u"),
    *(f"cp{number}" for number in range(1250, 1259)),
    *("iso8859-2", "iso8859-5", "mac-roman"),
)
_LINE_CHARACTERS = 8 * DOCUMENT_CHARACTERS  # JSON spends six characters on an escaped one


def detect(data: bytes) -> str | None:
    """The encoding of `data`, or None if it is not text."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, compat_names=False, max_bytes=len(data) + 1)
    return found["encoding"]


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only CR and LF end a line: U+0085 and its like belong to the text."""
    return io.StringIO(text, newline="").readlines()


class Text:
    """A stream as text, in the encoding given or else the one detected."""

    def __init__(self, stream: Stream, encoding: str | None) -> None:
        self.stream, self.name = stream, stream.name
        self._errors, self.damaged = "replace" if encoding else "strict", 0
        self.encoding = encoding or self._detected(stream.head[:BLOCK_BYTES])
        blocks = (stream.head[at : at + BLOCK_BYTES] for at in range(0, len(stream.head), BLOCK_BYTES))
        self.start = "".join(self._decoded(blocks, final=stream.complete))
        self.first_lines = split_lines(self.start)
        if len(self.first_lines) > 1 and not stream.complete and not self.start.endswith("\n"):
            self.first_lines.pop()  # it is cut short

    def whole(self, limit: int) -> str:
        """All of the text, from at most `limit` bytes."""
        return "".join(self._decoded([self.stream.whole(limit)]))

    def blocks(self) -> Iterator[str]:
        """The text in pieces that each end with a line."""
        unfinished = io.StringIO(newline="")
        for text in self._decoded(self.stream.blocks()):
            # A last CR may be half of a CRLF.
            if end := max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1:
                yield unfinished.getvalue() + text[:end]
                unfinished = io.StringIO(newline="")
            unfinished.write(text[end:])
            check_limit(unfinished.tell(), _LINE_CHARACTERS, f"or more characters in one line of {self.name}")
        yield unfinished.getvalue()

    def _detected(self, data: bytes) -> str:
        if encoding := detect(data):
            return encoding
        raise DataError(f"{self.name} is not text, nor any other known format. For text, pass --encoding.")

    def _decoded(self, blocks: Iterable[bytes], *, final: bool = True) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)(self._errors)
        mark, self.damaged = "\ufeff", 0
        try:
            for block in blocks:
                if self.encoding == "ascii" and self._errors == "strict" and not block.isascii():
                    # An ASCII start reads the same in every encoding, so it has left the question open.
                    self.encoding = self._detected(block)
                    decoder = codecs.getincrementaldecoder(self.encoding)()
                # Files joined end to end each bring their own byte-order mark.
                text, mark = decoder.decode(block).lstrip(mark).replace("\n\ufeff", "\n"), ""
                self.damaged += text.count("\ufffd") if self._errors == "replace" else 0
                yield text
            yield decoder.decode(b"", final)
        except UnicodeError as error:
            raise DataError(
                f"{self.name} is not {self.encoding} throughout ({error}). Name its --encoding, such as "
                "utf-8, cp1252 or gb18030; any damaged bytes are then replaced and counted."
            ) from error
