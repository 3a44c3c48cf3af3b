"""`Shards` whose parts are Dask futures."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from distributed import Client, Future, get_worker

from topicboost.parallel.shards import Call, Part, Result, Shards
from topicboost.parallel.threads import threads


class ClusterShards(Shards[Part]):
    """Every part is the result of a task, and none is scattered, so Dask can make a lost one again."""

    def __init__(self, client: Client, futures: Iterable[Any]) -> None:
        super().__init__(futures)
        self.client = client

    def share(self, value: Result) -> "ClusterShards[Result]":
        """`value` as the result of a task, so that it travels to each worker once."""
        return self._run([(_same, [value])])

    def fetch(self) -> Iterator[Part]:
        """Bring the parts from the workers, one at a time and in order."""
        return (future.result().value for future in self.parts)

    def _run(self, calls: list[Call]) -> "ClusterShards[Any]":
        workers = sorted(self.client.nthreads())
        futures = []
        for index, (function, arguments) in enumerate(calls):
            # Dask would keep a task beside its input, and so all shards of one large file on one worker.
            place = [workers[index % len(workers)]] if len(calls) > 1 and workers else None
            futures.append(submit(self.client, function, *arguments, workers=place))
        return ClusterShards(self.client, futures)


class Sealed:
    """A value that Dask must pass on as it is, without searching it for futures or rebuilding its tuples."""

    def __init__(self, value: Any) -> None:
        self.value = value


def submit(
    client: Client, function: Callable[..., Any], *arguments: Any, workers: list[str] | None = None
) -> Any:
    """A future of the `Sealed` result. An argument may be a future from here, or a list of them."""
    sealed = [argument if _has_futures(argument) else Sealed(argument) for argument in arguments]
    return client.submit(
        _call, function, *sealed, pure=False, workers=workers, allow_other_workers=bool(workers)
    )


def _has_futures(argument: Any) -> bool:
    first = argument[0] if type(argument) is list and argument else argument
    return isinstance(first, Future)


def _call(function: Callable[..., Any], *arguments: Any) -> Sealed:
    opened = [
        [item.value for item in argument] if type(argument) is list else argument.value
        for argument in arguments
    ]
    with threads(get_worker().state.nthreads):
        return Sealed(function(*opened))


def _same(value: Result) -> Result:
    return value
