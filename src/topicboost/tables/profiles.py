"""What a column's cells look like: prose, a few repeated values, numbers or identifiers."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from topicboost.tables.cells import NUMBER, Cell, Row, as_text
from topicboost.tables.label_cells import labels_in, parsed

_ENOUGH_CHARACTERS = 300
_ENOUGH_CELLS = 100
# In scripts written without spaces, about two characters make a word.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_DATE = re.compile(r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}.{0,24}|.{0,24}\d\d?:\d\d.{0,20}")


def word_count(text: str) -> float:
    """About how many words the start of the text has."""
    start = text[:_ENOUGH_CHARACTERS]
    spaced = sum(any(map(str.isalpha, word)) for word in _UNSPACED.sub(" ", start).split())
    return spaced + len(_UNSPACED.findall(start)) / 2


def is_figure(text: str) -> bool:
    """Whether the text is a number or a date."""
    return len(text) < 50 and bool(NUMBER.fullmatch(text) or (_DATE.fullmatch(text) and word_count(text) < 4))


class Profile:
    """A sample of one column."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self.cells = list(cells)
        self.texts = [text for cell in self.cells if (text := as_text(cell).strip())]
        self.filled = len(self.texts) / max(len(self.cells), 1)
        self.counts = Counter(text[:_ENOUGH_CHARACTERS].casefold() for text in self.texts)
        self._some = self.texts[:: len(self.texts) // _ENOUGH_CELLS + 1]
        self.length = self._mean(map(len, self._some))
        self.content = self.length * len(self.counts)  # characters, leaving out repeats

    @classmethod
    def of_columns(cls, rows: list[Row], width: int) -> list["Profile"]:
        """A profile for each of the first `width` columns."""
        return [cls(row[place] if place < len(row) else None for row in rows) for place in range(width)]

    @cached_property
    def labels(self) -> list[str]:
        """Every label that the cells would give."""
        return [label for cell in self.cells for label in labels_in(cell) or ()]

    @cached_property
    def words(self) -> float:
        """The mean number of words in a cell."""
        return self._mean(map(word_count, self._some))

    @cached_property
    def figures(self) -> bool:
        """Whether the cells are numbers or dates."""
        return self._mean(map(is_figure, self._some)) >= 0.9

    @cached_property
    def lists(self) -> bool:
        """Whether some cells are lists or objects."""
        return any(isinstance(parsed(cell), list | dict) for cell in self.cells[:_ENOUGH_CELLS])

    @cached_property
    def prose(self) -> bool:
        """Whether the cells are sentences, or phrases that seldom repeat."""
        varied = len(self.counts) > 0.6 * len(self.texts)
        return self.words >= 6 or (self.words >= 2.5 and varied and not self.figures)

    @property
    def repeats(self) -> bool:
        """Whether the cells take a few values again and again, as labels do."""
        values = Counter(self.labels) if self.lists else self.counts
        total = values.total()
        return 0 < len(values) <= (total * 0.6 if total > 10 else total - 1)

    @cached_property
    def categories(self) -> bool:
        """Whether the cells could be labels."""
        return self.repeats and (self.lists or not self.prose) and not self.counts_up

    @cached_property
    def counts_up(self) -> bool:
        """Whether the cells number the rows, even if the numbering has gaps or starts again."""
        numbers = [int(text) for text in self.texts if text.isdecimal() and len(text) < 19]
        steps = sum(after > before for before, after in pairwise(numbers))
        return steps >= 0.9 * len(self.texts) and len(self.counts) > 30

    def holds(self, text: str) -> bool:
        """Whether some cell has this text."""
        return text.strip().casefold() in self.counts

    def _mean(self, values: Iterable[float]) -> float:
        return sum(values) / max(len(self._some), 1)
