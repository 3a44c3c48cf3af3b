"""A project's categories.

Labels refer to a category by an id. A merged or deleted category keeps its record, which says what became of
it, so that either step changes no label and is undone at once.
"""

import secrets
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from topicboost import limits
from topicboost.errors import SettingError
from topicboost.labelling.store import Store
from topicboost.tables import label_key, label_matcher

CATEGORY, SPELLING = "category", "spelling"
_LONGEST_NAME = 200  # characters

Ids = tuple[str, ...]


class CategorySet(Mapping[str, list[str]]):
    """The categories of a `LabellingProject`, as a mapping from each name to its keywords.

    Every change is saved at once, and `LabellingProject.undo` takes it back.

    Examples
    --------
    >>> from topicboost import LabellingProject
    >>> with LabellingProject("examples/new_tickets.csv", "new.sqlite") as project:
    ...     project.categories.add("billing", ["invoice"])
    ...     project.categories.add("refunds")
    ...     project.categories.merge("refunds", into="billing")
    ...     dict(project.categories)
    {'billing': ['invoice', 'refunds']}
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._records = store.records[CATEGORY]

    def __getitem__(self, name: str) -> list[str]:
        if (found := self._find(name)) is None:
            raise KeyError(name)
        return list(self._records[found]["keywords"])

    def __iter__(self) -> Iterator[str]:
        return iter(self._names().values())

    def __len__(self) -> int:
        return len(self._names())

    def add(self, name: str, keywords: str | Sequence[str] = ()) -> None:
        """Add a category. If it is there already, add the keywords to it.

        Parameters
        ----------
        name : str
        keywords : str or sequence of str, optional
            Words or phrases that its texts are likely to hold, or a description.
        """
        name = _checked(name)
        with self._store.lock:
            if (found := self._find(name)) is None:
                limits.check_labels(len(self) + 1)
                self._change({_new_id(): _record(name, keywords)}, f"Added “{name}”")
            else:
                known = self._records[found]
                record = _record(known["name"], [*known["keywords"], *_listed(keywords)])
                self._change({found: record}, f"Added keywords to “{known['name']}”")

    def edit(self, name: str, new_name: str | None = None, keywords: Sequence[str] | None = None) -> None:
        """Rename a category, or replace its keywords.

        Parameters
        ----------
        name : str
        new_name : str, optional
        keywords : sequence of str, optional
        """
        with self._store.lock:
            found = self._id_of(name)
            old = self._records[found]
            new_name = old["name"] if new_name is None else _checked(new_name)
            if self._find(new_name) not in (None, found):
                raise SettingError(
                    f"There is a category “{new_name}” already. Merge the two, if they are one."
                )
            step = f"Edited “{name}”" if new_name == old["name"] else f"Renamed “{name}” to “{new_name}”"
            self._change({found: _record(new_name, old["keywords"] if keywords is None else keywords)}, step)

    def merge(self, name: str, into: str) -> None:
        """Give one category's rows and keywords to another, and remove it.

        Parameters
        ----------
        name, into : str
        """
        with self._store.lock:
            merged, kept = self._id_of(name), self._id_of(into)
            if merged == kept:
                raise SettingError("A category cannot be merged into itself.")
            old, target = self._records[merged], self._records[kept]
            keywords = [*target["keywords"], old["name"], *old["keywords"]]
            records = {merged: old | {"became": kept}, kept: _record(target["name"], keywords)}
            self._change(records, f"Merged “{name}” into “{into}”")

    def delete(self, name: str) -> None:
        """Remove a category. Rows that had no other label become unlabelled.

        Parameters
        ----------
        name : str
        """
        with self._store.lock:
            found = self._id_of(name)
            self._change({found: self._records[found] | {"became": None}}, f"Deleted “{name}”")

    def _change(self, records: Mapping[str, Any], description: str) -> None:
        self._store.write({(CATEGORY, key): record for key, record in records.items()}, description)

    def _names(self) -> dict[str, str]:
        return {key: record["name"] for key, record in self._standing().items()}

    def _standing(self) -> dict[str, Any]:
        """The record of each category that stands, by its id, in the order that they were added in."""
        with self._store.lock:
            return {key: record for key, record in self._records.items() if "became" not in record}

    def _find(self, name: str) -> str | None:
        ids = {own: key for key, own in self._names().items()}
        return ids.get(name) or ids.get(str(label_matcher(ids)(str(name))))

    def _id_of(self, name: str) -> str:
        if (found := self._find(name)) is None:
            raise SettingError(f"There is no category “{name}”. Add it first.")
        return found

    def _current(self, ids: Iterable[str]) -> Ids:
        """What these categories have become, without those that were deleted."""
        found = []
        for key in ids:
            while "became" in self._records.get(key, ()):
                key = self._records[key]["became"]
            if key in self._records:
                found.append(key)
        return tuple(dict.fromkeys(found))

    def _take_up(self, written: Mapping[str, Sequence[str]], exact: bool = False) -> dict[str, str]:
        """The id for each name that is written in a file, which may come with keywords.

        A name is taken up once, so that a category stays renamed, merged or deleted when the file is reread.
        """
        fold = str if exact else label_key
        spellings, ids = self._store.records[SPELLING], {}
        changes: dict[tuple[str, str], Any] = {}
        known = {fold(name): seen for name, seen in spellings.items()}
        standing = {fold(name): key for key, name in self._names().items()}
        for name, keywords in written.items():
            seen = known.get(fold(name)) or {"id": standing.get(fold(name)) or _new_id(), "keywords": []}
            record = changes.get((CATEGORY, seen["id"])) or self._records.get(seen["id"]) or _record(name, ())
            fresh = [keyword for keyword in keywords if keyword not in seen["keywords"]]
            changes[CATEGORY, seen["id"]] = record | {"keywords": _listed([*record["keywords"], *fresh])}
            known[fold(name)] = changes[SPELLING, name] = seen | {"keywords": [*seen["keywords"], *fresh]}
            ids[name] = seen["id"]
        self._store.write(changes, final=True)
        return ids


def _new_id() -> str:
    return secrets.token_hex(6)


def _record(name: str, keywords: str | Sequence[str]) -> dict[str, Any]:
    return {"name": name, "keywords": _listed(keywords)}


def _listed(keywords: str | Sequence[str]) -> list[str]:
    keywords = [keywords] if isinstance(keywords, str) else keywords
    return list(dict.fromkeys(filter(None, map(str.strip, keywords))))


def _checked(name: str) -> str:
    name = " ".join(str(name).split())
    if not label_key(name):
        raise SettingError("A category needs a name.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise SettingError("A category's name cannot hold control characters.")
    limits.check_limit(len(name), _LONGEST_NAME, "characters in a name", "Put the rest in its keywords.")
    return name
