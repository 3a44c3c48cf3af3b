"""What a reader changed or left out, kept short however often it happened."""

from collections import Counter
from collections.abc import Iterable

_EXAMPLES = 3


class Notes:
    """Remarks, each with a count and the first few places where it applied."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._places: dict[str, list[str]] = {}

    def add(self, remark: str, place: str = "", count: int = 1) -> None:
        """Record that `remark` applied `count` more times."""
        if not count:
            return
        self._counts[remark] += count
        places = self._places.setdefault(remark, [])
        if place and len(places) <= _EXAMPLES:
            places.append(place)

    def sentences(self) -> list[str]:
        """A sentence for each remark."""
        return [
            f"{remark}: {count:,}{_in_brackets(self._places[remark])}."
            for remark, count in self._counts.items()
        ]


def quoted(names: Iterable[str], most: int = 30) -> str:
    """List names for a message, cutting long names and long lists."""
    shown = [repr(name if len(name) <= 60 else name[:57] + "...") for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def _in_brackets(places: list[str]) -> str:
    more = ", ..." if len(places) > _EXAMPLES else ""
    return f" ({', '.join(places[:_EXAMPLES])}{more})" if places else ""
