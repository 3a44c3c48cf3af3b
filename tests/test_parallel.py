import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.shards import Shards, each
from topicboost.parallel.threads import thread_map, threads


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_overlapping_users_leave_blas_as_they_found_it():
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), single_threaded_blas(), single_threaded_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before


@pytest.mark.parametrize("count", [1, 2, 7])
def test_nested_maps_keep_their_order_and_shards_run_two_at_a_time(count):
    seen = set()

    def work(part, scale):
        seen.add(threading.get_ident())
        return thread_map(lambda item: item * scale, part)

    with threads(count):
        results = Shards([range(3)] * 9).map(work, each(range(9)))
    assert list(results.fetch()) == [[0, scale, 2 * scale] for scale in range(9)]
    assert len(seen) <= 2
