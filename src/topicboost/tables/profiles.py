"""What a column's cells look like: prose, a few repeated values, numbers or identifiers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from topicboost.tables.cells import NUMBER, Cell, Row, as_text
from topicboost.tables.nested import labels_in, parsed

_ENOUGH_CHARACTERS, _ENOUGH_CELLS = 300, 50
# In scripts written without spaces, about two characters make a word.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_DATE = re.compile(
    r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}.{0,24}|.{0,24}\d\d?:\d\d.{0,20}|(19|20)\d\d[-/]\d\d"
    r"|(\d\d?[ .-]+\w{3,9}\.?|\w{3,9}\.? \d\d?,?)[ -]\d{4}"
)


def word_count(text: str) -> float:
    """About how many words the start of the text has."""
    start = text[:_ENOUGH_CHARACTERS]
    spaced = sum(any(map(str.isalpha, word)) for word in _UNSPACED.sub(" ", start).split())
    return spaced + len(_UNSPACED.findall(start)) / 2


def is_figure(text: str) -> bool:
    """Whether the text is a number or a date."""
    return len(text) < 50 and bool(NUMBER.fullmatch(text) or (_DATE.fullmatch(text) and word_count(text) < 4))


def profiles(rows: list[Row], width: int) -> list["Profile"]:
    """A profile for each of the first `width` columns."""
    return [Profile(row[place] if place < len(row) else None for row in rows) for place in range(width)]


class Profile:
    """A sample of one column."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self.cells = list(cells)
        self.texts = [text for cell in self.cells if (text := as_text(cell).strip())]
        self.filled = len(self.texts) / max(len(self.cells), 1)
        self.counts = Counter(text[:_ENOUGH_CHARACTERS].casefold() for text in self.texts)
        self._some = Counter(self.texts[:: len(self.texts) // _ENOUGH_CELLS + 1])
        self.length, self.words = self._mean(len), self._mean(word_count)
        self.content = self.length * len(self.counts)  # characters, leaving out repeats
        self.figures = self._mean(is_figure) >= 0.9
        self.lists = any(isinstance(parsed(cell), list | dict) for cell in self.cells[:_ENOUGH_CELLS])
        # Prose is sentences, or phrases that seldom repeat.
        varied = len(self.counts) > 0.6 * len(self.texts)
        self.prose = self.words >= 6 or (self.words >= 2.5 and varied and not self.figures)

    @cached_property
    def labels(self) -> list[str]:
        """Every label that the cells would give."""
        return [label for cell in self.cells for label in labels_in(cell) or ()]

    @cached_property
    def categories(self) -> bool:
        """Whether a few values come again and again, as labels do."""
        values = Counter(self.labels) if self.lists else self.counts
        repeats = 0 < len(values) <= (0.6 * values.total() if values.total() > 10 else values.total() - 1)
        return repeats and (self.lists or not self.prose)

    @property
    def scattered(self) -> bool:
        """Whether the cells are dates, or many values that are each rare, as ids and names are."""
        are_rare = not self.lists and len(self.counts) > max(30, 0.3 * len(self.texts))
        return are_rare or self._mean(lambda text: bool(_DATE.fullmatch(text))) >= 0.9

    def fits(self, cell: Cell) -> bool:
        """Whether the cell is one of the column's values, or a figure or a list among others."""
        text = as_text(cell).strip()
        is_alike = text.startswith("[") if self.lists else self.figures and is_figure(text)
        return is_alike or text.casefold() in self.counts

    def _mean(self, measure: Callable[[str], float]) -> float:
        return sum(count * measure(text) for text, count in self._some.items()) / max(self._some.total(), 1)
