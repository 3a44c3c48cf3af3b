"""Which columns hold what: as a user chooses them, and as a model remembers them."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from topicboost.errors import ModelFileError
from topicboost.tables.labels import label_key
from topicboost.text.column_names import folded

# "if any" searches as "required" does but accepts a file with none; "optional" takes only a sure match.
LabelNeed = Literal["required", "if any", "optional", "none"]


@dataclass(frozen=True)
class Columns:
    """Each column is a name or a 1-based number. Letter case and padding do not matter."""

    text: tuple[str, ...] = ()
    title: str | None = None
    labels: tuple[str, ...] = ()
    abstract: str | None = None
    keywords: str | None = None
    separator: str | None = None  # between the labels of one cell; "none" keeps each cell whole
    width: int = field(default=0, compare=False)  # of the table; it matters where there is no header

    def named(self) -> list[str]:
        """All of the columns."""
        return list(filter(None, (*self.text, self.title, *self.labels, self.abstract, self.keywords)))

    def to_json(self) -> dict[str, Any]:
        """A value that `json.dumps` accepts."""
        return {**asdict(self), "text": list(self.text), "labels": list(self.labels)}

    @classmethod
    def from_json(cls, value: object) -> "Columns":
        """The columns that `to_json` described. Format 1 has one `label` in place of `labels`."""
        if isinstance(value, dict) and value.keys() <= {"label", *(known.name for known in fields(cls))}:
            single = dict(value)
            text, label, width = single.pop("text", []), single.pop("label", None), single.pop("width", 0)
            labels = single.pop("labels", [] if label is None else [label])
            if (
                all(isinstance(group, list) for group in (text, labels))
                and all(isinstance(name, str) for name in text + labels)
                and all(isinstance(name, str | None) for name in single.values())
                and isinstance(width, int)
            ):
                return cls(tuple(text), labels=tuple(labels), **single, width=width)
        raise ModelFileError("The model file is damaged: its record of the training columns is not valid.")


@dataclass(frozen=True)
class Request:
    """Everything that the caller knows about a file before it is opened."""

    labels: LabelNeed
    chosen: Columns = field(default_factory=Columns)
    trained: Columns = field(default_factory=Columns)
    known_labels: frozenset[str] = frozenset()  # as `label_key` gives them
    extra: tuple[str, ...] = ()  # further columns that the caller wants
    encoding: str | None = None
    sheet: str | None = None
    exact_labels: bool = False

    @property
    def seeks_labels(self) -> bool:
        """Whether a column's content is enough to make it the label."""
        return self.labels in ("required", "if any")

    def expected_names(self) -> set[str]:
        """The names whose presence marks a row as the header."""
        named = (*self.chosen.named(), *self.trained.named(), *self.extra)
        return {folded(name) for name in named if not name.isdecimal()}

    def knows(self, labels: list[str]) -> bool:
        """Whether most of these are labels that the model has."""
        return bool(self.known_labels) and 2 * sum(
            label_key(label) in self.known_labels for label in labels
        ) > len(labels)
