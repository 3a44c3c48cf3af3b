"""Results that are plain lists and dicts, and that also convert to data frames and show as tables."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, TypeVar

from topicboost.errors import SettingError

Item = TypeVar("Item")
Key = TypeVar("Key")
_SHOWN_ROWS = 50


class _Tabular:
    def _records(self) -> list[dict[str, Any]]:
        raise NotImplementedError

    def to_frame(self) -> Any:
        """Convert to a pandas data frame.

        Returns
        -------
        pandas.DataFrame
            A row for each item, and a named column for each of its fields.
        """
        try:
            import pandas
        except ImportError as error:
            raise SettingError("to_frame needs pandas. Run: pip install pandas") from error
        return pandas.DataFrame(self._records())

    def _repr_html_(self) -> str:
        records = self._records()
        head = _html_row("th", records[0] if records else ())
        body = "".join(_html_row("td", record.values()) for record in records[:_SHOWN_ROWS])
        count = f"{len(records):,} rows"
        if len(records) > _SHOWN_ROWS:
            count = f"The first {_SHOWN_ROWS} of {count}"
        # These classes stop a notebook from typesetting what stands between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{head}{body}</table><p>{count}</p></div>'


class ResultList(_Tabular, list[Item]):
    """A list of results, which converts to a data frame and shows as a table in a notebook.

    The items are named tuples, or objects with an `_asdict` method.

    Examples
    --------
    >>> from collections import namedtuple
    >>> Word = namedtuple("Word", "name weight")
    >>> ResultList([Word("parcel", 1.5)]).to_frame()
         name  weight
    0  parcel     1.5
    """

    def _records(self) -> list[dict[str, Any]]:
        return [_record(item) for item in self]


class ResultsByLabel(_Tabular, dict[Key, Item]):
    """A dict from each label to a named tuple, which converts to a data frame and shows as a table.

    Examples
    --------
    >>> from collections import namedtuple
    >>> Scores = namedtuple("Scores", "precision recall")
    >>> ResultsByLabel(billing=Scores(0.9, 0.8)).to_frame()
         label  precision  recall
    0  billing        0.9     0.8
    """

    def _records(self) -> list[dict[str, Any]]:
        return [{"label": label, **_record(item)} for label, item in self.items()]


def _record(item: Any) -> dict[str, Any]:
    """An item's fields. Those of a result inside it, such as a suggestion's answer, stand beside its own."""
    record: dict[str, Any] = {}
    for name, value in item._asdict().items():
        record |= _record(value) if hasattr(value, "_asdict") else {name: value}
    return record


def _html_row(tag: str, cells: Iterable[Any] | Mapping[str, Any]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(_shown(cell))}</{tag}>" for cell in cells) + "</tr>"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, tuple):
        return " ".join(map(_shown, value))
    return f"{value:.3f}" if isinstance(value, float) else str(value)
