"""Telling when two spellings are one label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from topicboost.tables.cells import quoted

Label = str | int | float | bool

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\0"))
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0")


def label_key(label: str) -> str:
    """The form under which two spellings of a label are equal."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", label).casefold())
    key = " ".join(folded.translate(_INVISIBLE).split())
    key = key.rstrip(".。") or key
    # pandas writes 1 as 1.0 once any cell of the column is empty.
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(key)) else key


def label_matcher(known: Iterable[Label]) -> Callable[[str], Label]:
    """A function that gives the known label which a written one stands for, or else the written one."""
    exact = {str(label): label for label in known}
    similar = {label_key(spelling): label for spelling, label in reversed(exact.items())}
    return lambda written: exact[written] if written in exact else similar.get(label_key(written), written)


def merge_spellings(counts: Counter[str], exact: bool = False) -> dict[str, str]:
    """Map each label to its commonest spelling; among equally common ones, the first in sorted order."""
    if exact:
        return {label: label for label in counts}
    commonest: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label.strip())):
        commonest.setdefault(label_key(label), label.strip())
    return {label: commonest[label_key(label)] for label in counts}


def describe_merges(spelling: dict[str, str]) -> list[str]:
    """A sentence for each label that `merge_spellings` found under more than one spelling."""
    others: dict[str, list[str]] = {}
    for found, kept in sorted(spelling.items()):
        if found != kept:
            others.setdefault(kept, []).append(found)
    merges = [f"Merged the spelling {quoted(others[kept])} into the label {kept!r}." for kept in others]
    return [*merges[:-1], *(f"{last} --exact-labels keeps spellings apart." for last in merges[-1:])]
