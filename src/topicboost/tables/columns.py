"""Which columns hold what: as a user chooses them, and as a model remembers them."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from topicboost.errors import ModelFileError

# "if any" accepts a file with none, and guesses only if no labels are known; "optional" takes a sure match.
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
    def from_json(cls, value: Any) -> "Columns":
        """The columns that `to_json` described. Format 1 has one `label` in place of `labels`."""
        with suppress(TypeError, ValueError):
            rest = {**value}
            text, label, width = rest.pop("text", []), rest.pop("label", None), rest.pop("width", 0)
            labels = rest.pop("labels", [] if label is None else [label])
            names = [*text, *labels, *(name for name in rest.values() if name is not None)]
            if type(text) is type(labels) is list and type(width) is int and set(map(type, names)) <= {str}:
                return cls(tuple(text), labels=tuple(labels), **rest, width=width)
        raise ModelFileError("The model file is damaged: its record of the training columns is not valid.")
