"""The roles of a table's columns, and the look-ups and messages that choosing them needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from topicboost.errors import DataError
from topicboost.tables import names
from topicboost.tables.columns import Columns, Request
from topicboost.tables.notes import quoted
from topicboost.tables.profiles import Profile
from topicboost.tables.table import Table


@dataclass
class Layout:
    """The places, from 0, of the columns in use."""

    names: list[str]
    text: list[int] = field(default_factory=list)
    sides: dict[str, int] = field(default_factory=dict)  # title, abstract and keywords
    label: int | None = None
    separator: str | None = None  # between the labels of one cell
    spill: list[int] = field(default_factory=list)  # unnamed columns that the text has run over into
    remarks: list[str] = field(default_factory=list)

    def width(self) -> int:
        return sum(not names.is_added(name) for name in self.names)

    def columns(self) -> Columns:
        return Columns(
            tuple(self.names[place] for place in self.text),
            label=None if self.label is None else self.names[self.label],
            width=self.width(),
            **{side: self.names[place] for side, place in self.sides.items()},
        )


class Chooser:
    """A table's columns, and the roles given to them so far."""

    def __init__(self, table: Table, name: str, request: Request) -> None:
        self.table, self.name, self.request = table, name, request
        self.names = names.distinct(table.header + table.nested)
        self.profiles = Profile.of_columns(table.sample, len(self.names))
        self.layout = Layout(self.names)

    def free(self) -> list[int]:
        """The columns that could still be given a role."""
        used = {*self.layout.text, *self.layout.sides.values(), self.layout.label, *self.layout.spill}
        return [
            place
            for place, name in enumerate(self.names)
            if place not in used
            and not names.is_added(name)
            and not any(
                isinstance(cell, dict) for cell in self.profiles[place].cells[:20] if self.table.nested
            )
        ]

    def find(self, column: str | None) -> int | None:
        """The place of a column given by name or number."""
        if column is None:
            return None
        if column in self.names:
            return self.names.index(column)
        for form in (names.folded, names.spoken):
            if form(column) in (forms := list(map(form, self.names))):
                return forms.index(form(column))
        number = column.strip()
        return int(number) - 1 if number.isdecimal() and 1 <= int(number) <= len(self.table.header) else None

    def chosen(self, column: str, option: str) -> int:
        place = self.find(column)
        if place is None:
            raise self.error(f"has no column {column!r}", f"Give {option} one of their names or numbers.")
        if place in (*self.layout.text, *self.layout.sides.values(), self.layout.label):
            raise self.error(f"has one column, {column!r}, named for two roles", f"Give {option} another.")
        return place

    def remembered(self, column: str | None) -> int | None:
        place = self.find(column)
        return place if place in self.free() else None

    def best_named(
        self, places: Sequence[int], role: Sequence[frozenset[str]], *, loosely: bool
    ) -> list[int]:
        """Those of `places` whose names fit the role best."""
        given = self.table.header + [name.rpartition(".")[2] for name in self.table.nested]
        ranks = {place: names.rank(given[place], role) for place in places}
        fitting = [rank for rank in ranks.values() if rank is not None and (loosely or rank < len(role))]
        return [place for place in places if fitting and ranks[place] == min(fitting)]

    def listing(self, places: Sequence[int]) -> str:
        return quoted(self.names[place] for place in places)

    def error(self, problem: str, advice: str) -> DataError:
        shown = [
            f"{place + 1} {quoted([name])}"
            + (f" (such as {quoted([profile.texts[0][:30]])})" if profile.texts else "")
            for place, (name, profile) in enumerate(zip(self.names[:30], self.profiles, strict=False))
        ]
        more = ", ..." if len(self.names) > len(shown) else ""
        return DataError(f"{self.name} {problem}. Its columns are {', '.join(shown)}{more}. {advice}")
