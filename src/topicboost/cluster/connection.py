"""Reach a scheduler, or start one on this machine."""

import contextlib
import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError

import dask
from distributed import Client, KilledWorker, LocalCluster
from distributed.comm import CommClosedError

from topicboost.errors import ClusterError
from topicboost.parallel.threads import thread_count

_SECONDS = 5  # Enough for a scheduler that is up, and a mistyped address fails soon.
_LOOPBACK = "127.0.0.1"


@contextlib.contextmanager
def connect(address: str) -> Iterator[Client]:
    """Connect to a Dask cluster for the length of a `with` block.

    Parameters
    ----------
    address : str
        The scheduler's address. "local" starts a cluster on the loopback address, with a worker a thread.

    Yields
    ------
    distributed.Client
        A client with at least one worker. Inside the block, a lost cluster raises `ClusterError`.

    Examples
    --------
    >>> with connect("local") as client:
    ...     client.submit(sum, [1, 2]).result()
    3
    """
    with contextlib.ExitStack() as stack:
        # A model or a table of features is meant to be large, and is sent only once.
        stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}))
        if address == "local":
            client = stack.enter_context(Client(stack.enter_context(_local_cluster())))
        else:
            try:
                client = stack.enter_context(Client(address, timeout=_SECONDS))
            except (OSError, ValueError) as error:
                raise ClusterError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            client.wait_for_workers(1, timeout=_SECONDS)
        except TimeoutError as error:
            raise ClusterError(
                f"The scheduler at {address} has no workers. Start some with `dask worker`."
            ) from error
        try:
            yield client
        except KilledWorker as error:
            raise ClusterError(
                "Every worker that tried one step died, probably for lack of memory."
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise ClusterError(f"The connection to the scheduler at {address} was lost.") from error


def _local_cluster() -> LocalCluster:
    # Left to itself, each of these servers listens on every interface, with no authentication.
    return LocalCluster(
        n_workers=thread_count(),
        threads_per_worker=1,
        processes=True,
        host=_LOOPBACK,
        scheduler_port=0,
        dashboard_address=f"{_LOOPBACK}:0",
        worker_dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )
