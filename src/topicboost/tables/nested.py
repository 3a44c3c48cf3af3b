"""Values inside a cell's objects and lists, which are named with dots, as in `meta.queue`."""

from collections.abc import Iterator

from topicboost.errors import LimitError
from topicboost.limits import NESTING
from topicboost.tables.cells import Cell

KeyPath = tuple[str, ...]


def paths_in(value: Cell, name: str, parents: KeyPath = (), depth: int = 0) -> Iterator[KeyPath]:
    """The keys that lead to each value inside `value`, which is from the input `name`. Lists take no key."""
    if depth > NESTING:
        raise too_deep(name)
    if isinstance(value, dict):
        for key, part in value.items():
            yield (*parents, key)
            if isinstance(part, dict | list):
                yield from paths_in(part, name, (*parents, key), depth + 1)
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        for item in value:
            yield from paths_in(item, name, parents, depth + 1)


def pick(value: Cell, path: KeyPath) -> Cell:
    """The value that the keys lead to. Through lists, it is the list of all that they reach."""
    if not path:
        return value
    if isinstance(value, dict):
        return pick(value.get(path[0]), path[1:])
    if not isinstance(value, list):
        return None
    found = [picked for item in value if (picked := pick(item, path)) is not None]
    return [part for picked in found for part in (picked if isinstance(picked, list) else [picked])]


def has_objects(cell: Cell) -> bool:
    """Whether the cell is an object, or a list of them."""
    return isinstance(cell, dict) or (isinstance(cell, list) and bool(cell) and isinstance(cell[0], dict))


def too_deep(name: str) -> LimitError:
    """The refusal of values that are nested too deeply."""
    return LimitError(
        f"{name} has values nested past the limit of {NESTING} levels. Flatten them or leave them out."
    )
