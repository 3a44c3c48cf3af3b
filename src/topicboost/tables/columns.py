"""Which columns hold what: as a user chooses them, and as a model remembers them."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from topicboost.errors import ModelFileError
from topicboost.tables.labels import label_key
from topicboost.tables.names import folded

# "if any" searches as "required" does but accepts a file with none; "optional" takes only a sure match.
LabelNeed = Literal["required", "if any", "optional", "none"]


@dataclass(frozen=True)
class Columns:
    """Each column is a name or a 1-based number. Letter case and padding do not matter."""

    text: tuple[str, ...] = ()
    title: str | None = None
    label: str | None = None
    abstract: str | None = None
    keywords: str | None = None
    # Of the table that they were found in; it matters without a header.
    width: int = field(default=0, compare=False)

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,) if self.label else ()

    def named(self) -> list[str]:
        return [name for name in (*self.text, self.title, self.label, self.abstract, self.keywords) if name]

    def to_json(self) -> dict[str, Any]:
        """A value that `json.dumps` accepts."""
        return {**asdict(self), "text": list(self.text)}

    @classmethod
    def from_json(cls, value: object) -> "Columns":
        if isinstance(value, dict) and value.keys() <= {known.name for known in fields(cls)}:
            single = dict(value)
            text, width = single.pop("text", []), single.pop("width", 0)
            if (
                isinstance(text, list)
                and isinstance(width, int)
                and all(isinstance(name, str) for name in text)
                and all(isinstance(name, str | None) for name in single.values())
            ):
                return cls(tuple(text), **single, width=width)
        raise ModelFileError("The model file is damaged: its record of the training columns is not valid.")


@dataclass(frozen=True)
class Request:
    """Everything that the caller knows about a file before it is opened."""

    chosen: Columns
    trained: Columns
    labels: LabelNeed
    known_labels: frozenset[str]  # as `label_key` gives them
    encoding: str | None
    sheet: str | None

    @property
    def seeks_labels(self) -> bool:
        return self.labels in ("required", "if any")

    def expected_names(self) -> set[str]:
        """The names whose presence marks a row as the header."""
        return {folded(name) for name in self.chosen.named() + self.trained.named() if not name.isdecimal()}

    def knows(self, labels: list[str]) -> bool:
        """Whether most of these are labels that the model has."""
        return 2 * sum(label_key(label) in self.known_labels for label in labels) > len(labels)
