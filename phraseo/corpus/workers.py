"""Running a function of one shard over many: on this machine's threads, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from phraseo.errors import PhraseoError, require_extra

T = TypeVar("T")
R = TypeVar("R")
MAX_THREADS = 4
"""Each thread holds a shard in the making, so this bounds memory."""


def map_shards(
    function: Callable[[T], R], items: Iterable[T], scheduler: str | None = None
) -> Iterator[R]:
    """Yield `function(item)` in order, with only as many items in flight as there are workers.

    For Dask, the function and the items must pickle; a stored `Shard` does, as its path.
    """
    with _workers(scheduler) as (submit, width):
        running: deque[Any] = deque()
        for item in items:
            running.append(submit(function, item))
            del item
            if len(running) > width:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def _workers(scheduler: str | None) -> Iterator[tuple[Callable[..., Any], int]]:
    if scheduler is None:
        width = min(os.cpu_count() or 1, MAX_THREADS)
        pool = ThreadPoolExecutor(width)
        try:
            yield pool.submit, width
        finally:
            pool.shutdown(cancel_futures=True)
        return
    require_extra("cluster", "distributed")
    from distributed import Client

    try:
        client = Client(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise PhraseoError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        width = max(sum(client.nthreads().values()), 2)
        yield lambda function, item: client.submit(function, item, pure=False), width
