"""Runs waiting requests through the model together, which is much faster than one short text at a time."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException

# Requests are joined up to about 1,500 words.
_JOINED_BYTES = 10_000


class _Job(NamedTuple):
    work: Callable[[Iterable[Any]], Iterator[Any]]
    items: Sequence[Any]
    size: int
    done: asyncio.Future[list[Any]]


def queue_is_full(limit: int) -> HTTPException:
    return HTTPException(503, f"the queue is full, with {limit} waiting; try again", {"Retry-After": "1"})


class WorkQueue:
    """It is touched only from the event loop, so it needs no lock."""

    def __init__(self, workers: int, limit: int) -> None:
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="thingraph-request")
        self._workers, self._limit = workers, limit
        self._running: set[asyncio.Task[None]] = set()
        self._waiting: deque[_Job] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    async def run[Item, Result](
        self, work: Callable[[Iterable[Item]], Iterator[Result]], items: Sequence[Item], size: int
    ) -> list[Result]:
        """`work` gives one result for each item. Neighbours with the same `work` share a call."""
        if len(self._waiting) >= self._limit:
            raise queue_is_full(self._limit)
        job = _Job(work, items, size, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._start_waiting()
        return await job.done

    def _start_waiting(self) -> None:
        while self._waiting and len(self._running) < self._workers:
            jobs = [self._waiting.popleft()]
            size = jobs[0].size
            while self._waiting and self._waiting[0].work == jobs[0].work:
                if (size := size + self._waiting[0].size) > _JOINED_BYTES:
                    break
                jobs.append(self._waiting.popleft())
            task = asyncio.create_task(self._finish(jobs))
            self._running.add(task)
            task.add_done_callback(self._free_worker)

    def _free_worker(self, task: asyncio.Task[None]) -> None:
        self._running.remove(task)
        self._start_waiting()

    async def _finish(self, jobs: list[_Job]) -> None:
        outcomes = await asyncio.get_running_loop().run_in_executor(self._pool, _outcomes, jobs)
        for job, outcome in zip(jobs, outcomes, strict=True):
            if job.done.cancelled():
                continue
            if isinstance(outcome, Exception):
                job.done.set_exception(outcome)
            else:
                job.done.set_result(outcome)


def _outcomes(jobs: list[_Job]) -> list[list[Any] | Exception]:
    try:
        results = iter(list(jobs[0].work(item for job in jobs for item in job.items)))
    except Exception as error:
        # One bad request must not fail the others.
        return [error] if len(jobs) == 1 else [outcome for job in jobs for outcome in _outcomes([job])]
    return [list(islice(results, len(job.items))) for job in jobs]
