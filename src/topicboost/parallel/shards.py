"""A corpus, or anything made from one, held as an ordered list of parts.

Training is written once against `Shards`. Here the parts live in this process and threads work on them;
the cluster's subclass keeps them on Dask workers. So every function given to `map` or `combine` must be
pure (a lost part is made again by calling it again) and must be picklable.
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from topicboost.parallel.threads import thread_map

Part = TypeVar("Part")
Result = TypeVar("Result")
_AT_ONCE = 2  # Work on a shard can take a gigabyte, and memory should not grow with the number of cores.
Call = tuple[Callable[..., Any], Sequence[Any]]


class Shards(Generic[Part]):
    """Parts that stay where they are while functions travel to them."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts: list[Any] = list(parts)

    def __len__(self) -> int:
        return len(self.parts)

    def map(self, function: Callable[..., Result], *arguments: Any) -> "Shards[Result]":
        """`function(part, *arguments)` for each part.

        An argument that is itself `Shards` is paired part by part or, if it has one part, goes to every
        call. Pass `each([...])` to give each call a value of its own.
        """
        calls: list[Call] = []
        for index, part in enumerate(self.parts):
            own_arguments = [_argument(value, index) for value in arguments]
            calls.append((function, [part, *own_arguments]))
        return self._run(calls)

    def combine(self, function: Callable[..., Result], *arguments: Any) -> "Shards[Result]":
        """One part, made by `function(all the parts, *arguments)`."""
        return self._run([(function, [self.parts, *(_argument(value, 0) for value in arguments)])])

    def fold(self, function: Callable[[Part, Part], Part]) -> "Shards[Part]":
        """One part, made by `function` of the result so far and each next part. Only two ever meet."""
        result = self.first()
        for part in self.parts[1:]:
            result = self._run([(function, [result.parts[0], part])])
        return result

    def regroup(
        self, count: int, select: Callable[..., Any], join: Callable[..., Result], *arguments: Any
    ) -> "Shards[Result]":
        """`count` new parts; number `i` is `join` of `select(part, i, *arguments)` from every part."""
        return self._run([(join, [self.map(select, index, *arguments).parts]) for index in range(count)])

    def first(self) -> "Shards[Part]":
        """The first part alone."""
        first = copy.copy(self)
        first.parts = self.parts[:1]
        return first

    def share(self, value: Result) -> "Shards[Result]":
        """A large value as one part, so that it travels once however many calls use it."""
        return Shards([value])

    def fetch(self) -> Iterator[Part]:
        """Bring the parts to the caller, one at a time and in order."""
        return iter(self.parts)

    def only(self) -> Part:
        """Bring the single part to the caller."""
        (part,) = self.fetch()
        return part

    def _run(self, calls: list[Call]) -> "Shards[Any]":
        return Shards(thread_map(lambda call: call[0](*call[1]), calls, _AT_ONCE))


def each(values: Iterable[Part]) -> Shards[Part]:
    """Small values, one for each call of a `map`."""
    return Shards(values)


def _argument(value: Any, index: int) -> Any:
    if not isinstance(value, Shards):
        return value
    return value.parts[index if len(value) > 1 else 0]
