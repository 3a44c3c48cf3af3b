"""The roles of a table's columns, and the look-ups and messages that choosing them needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from topicboost.errors import DataError
from topicboost.tables import names
from topicboost.tables.cells import Cell, Row
from topicboost.tables.columns import Columns, Request
from topicboost.tables.label_cells import labels_in
from topicboost.tables.nested import KeyPath, has_objects, paths_in, pick
from topicboost.tables.notes import quoted
from topicboost.tables.profiles import Profile
from topicboost.tables.table import Table
from topicboost.text.column_names import LABEL, Role, as_words, folded, rank

_GUESSED_PATHS = 200  # Further nested values are read only if they are named.


@dataclass
class Layout:
    """The places, from 0, of the columns in use. Nested values follow the header's columns."""

    names: list[str]
    nested: dict[int, tuple[int, KeyPath]]  # the column that holds each nested value, and the way in
    text: list[int] = field(default_factory=list)
    sides: dict[str, int] = field(default_factory=dict)  # title, abstract and keywords
    labels: list[int] = field(default_factory=list)
    extra: dict[str, int] = field(default_factory=dict)
    verdict: int | None = None  # says whether an annotator accepted the row's label
    spill: list[int] = field(default_factory=list)  # unnamed columns that the text has run over into
    remarks: list[str] = field(default_factory=list)

    def cells(self, rows: list[Row], place: int) -> list[Cell]:
        """One column of `rows`."""
        if place not in self.nested:
            return [row[place] for row in rows]
        parent, path = self.nested[place]
        return [pick(row[parent], path) for row in rows]


class Chooser:
    """A table's columns, and the roles given to them so far."""

    def __init__(self, table: Table, name: str, request: Request) -> None:
        self.table, self.name, self.request = table, name, request
        inner: dict[tuple[int, KeyPath], None] = {}
        for row in table.sample if not table.delimiter else ():
            for place, cell in enumerate(row):
                if has_objects(cell):
                    inner.update(dict.fromkeys((place, path) for path in paths_in(cell, name)))
        dotted = {".".join([table.header[place], *map(str, path)]): (place, path) for place, path in inner}
        wanted = request.expected_names()
        kept = [key for order, key in enumerate(dotted) if order < _GUESSED_PATHS or folded(key) in wanted]
        self.names = names.distinct(table.header + kept)
        self.layout = Layout(self.names, dict(enumerate(map(dotted.__getitem__, kept), len(table.header))))
        self.profiles = [Profile(self.layout.cells(table.sample, place)) for place in range(len(self.names))]
        added = names.added_columns(table.header)
        self.width = len(table.header) - len(added)
        self._never_guessed = added | self._containers()

    def free(self) -> list[int]:
        """The columns that could still be given a role."""
        used = {*self._used(), *self.layout.spill, *self._never_guessed}
        return [place for place in range(len(self.names)) if place not in used]

    def find(self, column: str | None) -> int | None:
        """The place of a column given by name or number."""
        if column is None:
            return None
        for form in (str, folded, as_words):
            if form(column) in (forms := list(map(form, self.names))):
                return forms.index(form(column))
        number = column.strip()
        return int(number) - 1 if number.isdecimal() and 1 <= int(number) <= len(self.table.header) else None

    def chosen(self, column: str, option: str, *, shared: bool = False) -> int:
        """The place of a column that the user named with `option`."""
        place = self.find(column)
        if place is None:
            raise self.error(f"has no column {column!r}", f"Give {option} one of their names or numbers.")
        if place in self._used() and not shared:
            raise self.error(f"has one column, {column!r}, named for two roles", f"Give {option} another.")
        return place

    def remembered(self, column: str | None) -> int | None:
        """The place of a column that was used in training, unless it has another role here."""
        place = self.find(column)
        return None if place in self._used() else place

    def best_named(self, places: Sequence[int], role: Role, *, loosely: bool) -> list[int]:
        """Those of `places` whose names fit the role best."""
        ranks = {place: found for place in places if (found := self.rank(place, role)) is not None}
        best = min((found for found in ranks.values() if loosely or found < len(role)), default=None)
        return [place for place in ranks if ranks[place] == best]

    def rank(self, place: int, role: Role) -> int | None:
        """How well the column's name fits the role. A nested value goes first by its own key."""
        own = rank(self.own_name(place), role)
        return rank(self.names[place], role) if own is None and place in self.layout.nested else own

    def own_name(self, place: int) -> str:
        """The column's name as the file has it."""
        return self.layout.nested[place][1][-1] if place in self.layout.nested else self.table.header[place]

    def columns(self) -> Columns:
        """The roles by name. Repeats of a label's name are left out, as their number varies by file."""
        layout, named = self.layout, self.names.__getitem__
        text, labels = tuple(map(named, layout.text)), tuple(map(named, self.without_repeats(layout.labels)))
        sides = {side: named(place) for side, place in layout.sides.items()}
        return Columns(text, labels=labels, width=self.width, **sides)

    def heading(self, place: int) -> str:
        """A name that is the same for the columns which a header names alike."""
        own = "" if place in self.layout.nested else folded(self.table.header[place])
        return own or folded(self.names[place])

    def without_repeats(self, places: list[int]) -> list[int]:
        """The first of the `places` with each heading."""
        return sorted({self.heading(place): place for place in reversed(places)}.values(), key=places.index)

    def listing(self, places: Sequence[int]) -> str:
        """The names of columns, for a message."""
        return quoted(self.names[place] for place in places)

    def error(self, problem: str, advice: str) -> DataError:
        """A refusal that shows the columns."""
        shown = [
            f"{place + 1} " * (place not in self.layout.nested)
            + quoted([name])
            + (f" (such as {quoted([profile.texts[0][:30]])})" if profile.texts else "")
            for place, (name, profile) in enumerate(zip(self.names[:30], self.profiles, strict=False))
        ]
        more = ", ..." if len(self.names) > len(shown) else ""
        return DataError(f"{self.name} {problem}. Its columns are {', '.join(shown)}{more}. {advice}")

    def _used(self) -> list[int]:
        return [*self.layout.text, *self.layout.sides.values(), *self.layout.labels]

    def _containers(self) -> set[int]:
        """Columns of objects; or, where the objects are labels as they stand, the values inside them."""
        hidden = set()
        for place, profile in enumerate(self.profiles if self.layout.nested else ()):
            cells = [cell for cell in profile.cells if cell]
            if not any(map(has_objects, cells)):
                continue
            could_be_labels = rank(self.own_name(place), LABEL) is not None or not all(
                map(has_objects, cells)
            )
            if could_be_labels and None not in map(labels_in, cells):
                hidden |= {
                    inner
                    for inner in self.layout.nested
                    if self.names[inner].startswith(f"{self.names[place]}.")
                }
            else:
                hidden.add(place)
        return hidden
