"""Which columns hold the text and the label: by the user's choice, by training, by name, then by content."""

from collections.abc import Iterable
from operator import itemgetter

from topicboost.errors import DataError
from topicboost.tables import names
from topicboost.tables.cells import Cell, Row, quoted
from topicboost.tables.columns import Columns
from topicboost.tables.nested import KeyPath, has_objects, labels_in, paths_in, pick
from topicboost.tables.profiles import Profile
from topicboost.tables.table import Request, Table
from topicboost.text.column_names import LABEL, Role, as_words, folded, rank

_GUESSED_PATHS = 200  # Further nested values are read only if they are named.


class Column(Profile):
    """The column at `place`, from 0, or the value that the keys `path` lead to inside it."""

    def __init__(self, table: Table, name: str, place: int, path: KeyPath) -> None:
        self.name, self.place, self.path = name, place, path
        self.key = str(path[-1]) if path else table.header[place]  # its own name, as the file has it
        self.heading = folded(name if path or not self.key.strip() else self.key)  # Repeats share this.
        super().__init__(self.of(table.sample))

    def __str__(self) -> str:
        example = f" (such as {quoted([self.texts[0][:30]])})" if self.texts else ""
        return f"{self.place + 1} " * (not self.path) + quoted([self.name]) + example

    def of(self, rows: list[Row]) -> list[Cell]:
        """The column's cells in `rows`."""
        cells = list(map(itemgetter(self.place), rows))
        return [pick(cell, self.path) for cell in cells] if self.path else cells

    def rank(self, role: Role) -> int | None:
        """How well the name fits the role. A nested value goes first by its own key."""
        own = rank(self.key, role)
        return rank(self.name, role) if own is None and self.path else own


class Roles:
    """The columns of a table, and what each is used for. At first only those that were named have a use."""

    def __init__(self, table: Table, request: Request) -> None:
        if not table.header:
            raise DataError(f"{table.name} is empty.")
        self.table, self.request = table, request
        # Lines and folders have roles of their own, which stand in where they follow a table.
        given = Columns() if table.fixed and request.follows else request.chosen
        own = table.fixed or Columns()
        self.columns = _columns_of(table, request.expected_names())
        self.extra = {name: self._chosen(name, "the option") for name in request.extra}
        self.text = [self._chosen(name, "--text") for name in given.text or own.text]
        self.sides = {"title": self._chosen(title, "--title")} if (title := given.title or own.title) else {}
        self.labels = [self._chosen(name, "--label") for name in dict.fromkeys(given.labels or own.labels)]
        if len(set(self.used())) < len(self.used()):
            raise self.error("has one column named for two roles", "Give each option a column of its own.")
        self.spill: list[Column] = []  # unnamed columns that the text has run over into
        self.verdict: Column | None = None  # whether an annotator accepted the row's label
        added = {self.columns[place] for place in names.added_columns(table.header)}
        self.width = len(table.header) - len(added)
        self._never_guessed = added | set(filter(_is_container, self.columns))

    def used(self) -> list[Column]:
        """The columns that have a role."""
        return [*self.text, *self.sides.values(), *self.labels]

    def free(self) -> list[Column]:
        """The columns that could still be given a role."""
        taken = {*self.used(), *self.spill, *self._never_guessed}
        return [column for column in self.columns if column not in taken]

    def find(self, name: str) -> Column | None:
        """The column with this name or number."""
        for form in (str, folded, as_words):
            if form(name) in (forms := [form(column.name) for column in self.columns]):
                return self.columns[forms.index(form(name))]
        is_number = name.strip().isdecimal() and 1 <= int(name) <= len(self.table.header)
        return self.columns[int(name) - 1] if is_number else None

    def remembered(self, trained: Iterable[str]) -> list[Column]:
        """Those of the columns of training that the table has, and that have no other role here."""
        return [column for column in map(self.find, trained) if column and column not in self.used()]

    def by_name(self, separator: str | None) -> Columns:
        """The roles as a model keeps them, without the repeats of a label's name, whose number varies."""
        sides = {side: column.name for side, column in self.sides.items()}
        text = tuple(column.name for column in self.text)
        labels = tuple(column.name for column in without_repeats(self.labels))
        return Columns(text, labels=labels, separator=separator, width=self.width, **sides)

    def error(self, problem: str, advice: str) -> DataError:
        """A refusal that shows the columns, and how the file was read, which may be the cause."""
        shown = ", ".join(map(str, self.columns[:30])) + ", ..." * (len(self.columns) > 30)
        remarks = "".join(f" {remark}" for remark in self.table.remarks)
        return DataError(f"{self.table.name} {problem}. Its columns are {shown}. {advice}{remarks}")

    def _chosen(self, name: str, option: str) -> Column:
        if column := self.find(name):
            return column
        raise self.error(f"has no column {name!r}", f"Give {option} one of their names or numbers.")


def best_named(columns: list[Column], role: Role, *, loosely: bool = False) -> list[Column]:
    """The columns whose names fit the role best. A name that only holds a usual one fits `loosely`."""
    ranks = {column: found for column in columns if (found := column.rank(role)) is not None}
    best = min((found for found in ranks.values() if loosely or found < len(role)), default=None)
    return [column for column in ranks if ranks[column] == best]


def without_repeats(columns: list[Column]) -> list[Column]:
    """The first of the columns under each heading."""
    first = {column.heading: column for column in reversed(columns)}
    return [column for column in columns if first[column.heading] is column]


def _columns_of(table: Table, wanted: set[str]) -> list[Column]:
    """The columns of the header, and then the values that are nested in them."""
    nested = {
        ".".join([table.header[place], *map(str, path)]): (place, path)
        for row in (() if table.delimiter else table.sample)
        for place, cell in enumerate(row)
        if has_objects(cell)
        for path in paths_in(cell)
    }
    dotted = [name for order, name in enumerate(nested) if order < _GUESSED_PATHS or folded(name) in wanted]
    ways = [(place, ()) for place in range(len(table.header))] + [nested[name] for name in dotted]
    distinct = names.distinct(table.header + dotted)
    return [Column(table, name, *way) for name, way in zip(distinct, ways, strict=True)]


def _is_container(column: Column) -> bool:
    """Whether the column holds objects that are not labels as they stand."""
    objects = [has_objects(cell) for cell in column.cells if cell]
    could_be_labels = rank(column.key, LABEL) is not None or not all(objects)
    return any(objects) and not (could_be_labels and None not in map(labels_in, column.cells))
