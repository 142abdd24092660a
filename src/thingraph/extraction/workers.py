"""Spreads batches over the cores, lazily and in order."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

_CGROUP_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def allowed_cores() -> int:
    """The cores that this process may run on, or fewer under a container's quota."""
    cores = os.process_cpu_count() or 1
    if _CGROUP_QUOTA.exists():
        quota, period = _CGROUP_QUOTA.read_text().split()
        if quota != "max":
            return min(cores, math.ceil(int(quota) / int(period)))
    return cores


def map_batches[Item, Result](
    work: Callable[[list[Item]], list[Result]],
    items: Iterable[Item],
    *,
    size_of: Callable[[Item], int],
    batch_size: int,
    jobs: int,
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result. If `items` fails, what it gave before is still finished and yielded."""
    failures: list[Exception] = []

    def batches() -> Iterator[list[Item]]:
        batch: list[Item] = []
        size = 0
        try:
            for item in items:
                if size >= batch_size:
                    yield batch
                    batch, size = [], 0
                batch.append(item)
                size += size_of(item)
        except Exception as error:
            failures.append(error)
        if batch:
            yield batch

    pending: deque[tuple[list[Item], Future[list[Result]]]] = deque()
    pool = ThreadPoolExecutor(jobs, thread_name_prefix="thingraph")
    try:
        for batch in batches():
            if jobs == 1 or not (pending or sum(map(size_of, batch)) >= batch_size):
                yield from zip(batch, work(batch), strict=True)
                continue
            pending.append((batch, pool.submit(work, batch)))
            if len(pending) > 2 * jobs:
                oldest, future = pending.popleft()
                yield from zip(oldest, future.result(), strict=True)
        for oldest, future in pending:
            yield from zip(oldest, future.result(), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise failures[0]
