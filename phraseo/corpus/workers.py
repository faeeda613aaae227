"""Running a function of one shard over many: on this machine's threads, or on a Dask cluster."""

import logging
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from phraseo import interface
from phraseo.corpus.shard import Shard
from phraseo.errors import PhraseoError, require_extra
from phraseo.mapping import release
from phraseo.progress import announce, shown

T = TypeVar("T")
R = TypeVar("R")
MAX_THREADS = 4
"""Each thread holds a shard in the making, so this bounds memory."""
CONNECT_SECONDS = 10


def map_shards(
    function: Callable[[T], R], items: Iterable[T], scheduler: str | None = None
) -> Iterator[R]:
    """Yield `function(item)` in order, with only as many items in flight as there are workers.

    For Dask, the function and the items must pickle; a stored `Shard` does, as its path.
    """
    with _workers(scheduler) as (submit, width):
        running: deque[Any] = deque()
        for item in items:
            running.append(submit(_call, interface.current.get(), function, item))
            del item
            if len(running) > width:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _call(words: str, function: Callable[[T], R], item: T) -> R:
    """An error from a worker gives its advice in the words of the caller's interface."""
    with interface.using(words):
        result = function(item)
    if isinstance(item, Shard):  # or a pass would end with the whole corpus in memory
        release(item.types)
    return result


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
    with _cluster(scheduler) as workers:
        yield workers


@contextmanager
def _cluster(scheduler: str) -> Iterator[tuple[Callable[..., Any], int]]:
    """Dask runs the shard of a worker that dies on another, so only the scheduler must last."""
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker
    from distributed.client import FutureCancelledError
    from distributed.comm import CommClosedError

    if shown.get():  # Dask logs tracebacks of what the errors below say in a line
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(scheduler, set_as_default=False, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise PhraseoError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    warnings.filterwarnings("ignore", "Sending large graph")  # a chunk of text is meant to be large
    try:
        with client:
            if not client.nthreads():
                announce(f"The scheduler at {scheduler} has no workers yet. Waiting for one.")
                client.wait_for_workers(1)
            width = max(sum(client.nthreads().values()), MAX_THREADS)
            yield partial(client.submit, pure=False), width
    except KilledWorker as error:
        raise PhraseoError(
            "One shard killed several Dask workers in turn. Give them more memory, "
            "and run the command again."
        ) from error
    except (FutureCancelledError, CommClosedError) as error:
        raise PhraseoError(
            f"The Dask scheduler at {scheduler} was lost. Run the command again."
        ) from error
