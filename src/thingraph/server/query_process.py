"""Answers SPARQL in a child process, because a running query can be stopped in no other way."""

import asyncio
import contextlib
import io
import os
import queue
import signal
import sys
import threading
from pathlib import Path
from time import monotonic
from typing import Any

import msgspec
from starlette.exceptions import HTTPException

from thingraph.errors import InputError, ThingraphError
from thingraph.server.work_queue import queue_is_full
from thingraph.store import Store

_ANSWER_BYTES = 50_000_000
# The child lets go of the store this often, so that `index` can run while the server does.
_OPEN_SECONDS = 1.0


class QueryProcess:
    def __init__(self, folder: Path, seconds: float, limit: int) -> None:
        self._folder, self._seconds, self._limit = folder, seconds, limit
        self._child: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._asking = 0

    async def ask(self, query: str, form: str) -> tuple[bytes, str]:
        """The answer and its media type."""
        if self._asking > self._limit:
            raise queue_is_full(self._limit)
        self._asking += 1
        try:
            async with self._turn:
                status, media_type, content = await self._exchange(query, form)
        finally:
            self._asking -= 1
        if status != 200:
            raise HTTPException(status, content.decode())
        return content, media_type

    async def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(ProcessLookupError):
                child.kill()
            await child.communicate()

    async def _exchange(self, query: str, form: str) -> tuple[int, str, bytes]:
        try:
            if self._child is None or self._child.returncode is not None:
                command, pipe = (sys.executable, "-P", "-m", __name__, self._folder), asyncio.subprocess.PIPE
                self._child = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
                assert self._child.stdout
                await self._child.stdout.readline()
            assert self._child.stdin and self._child.stdout
            async with asyncio.timeout(self._seconds):
                self._child.stdin.write(msgspec.json.encode((query, form)) + b"\n")
                status, media_type, size = msgspec.json.decode(await self._child.stdout.readuntil())
                return status, media_type, await self._child.stdout.readexactly(size)
        except BaseException as error:
            await self.stop()
            if isinstance(error, TimeoutError):
                raise HTTPException(504, f"the query was stopped after {self._seconds:g} seconds") from None
            if isinstance(error, EOFError):
                raise HTTPException(400, "the query is too deeply nested or needs too much memory") from None
            raise


class _Answer(io.BytesIO):
    def write(self, content: Any) -> int:
        if self.tell() > _ANSWER_BYTES:
            raise InputError(f"the answer is over {_ANSWER_BYTES:,} bytes; add a LIMIT")
        return super().write(content)

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)


def _read_queries(lines: queue.SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        lines.put(line)
    # The server has gone, so even a query that is still running ends here.
    os._exit(0)


def _answer_queries(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_queries, args=(lines,), daemon=True).start()
    print("ready", flush=True)
    while True:
        line = lines.get()
        try:
            with Store(folder) as store, contextlib.suppress(queue.Empty):
                closing = monotonic() + _OPEN_SECONDS
                _answer(store, line)
                while (left := closing - monotonic()) > 0:
                    _answer(store, lines.get(timeout=left))
        except ThingraphError as error:
            _send(503, "", str(error).removeprefix(f"{folder}: ").encode())


def _answer(store: Store, line: bytes) -> None:
    query, form = msgspec.json.decode(line)
    answer = _Answer()
    try:
        _send(200, store.write_answer(query, form, answer), answer.getvalue())
    except InputError as error:
        _send(400, "", str(error).encode())


def _send(status: int, media_type: str, content: bytes) -> None:
    sys.stdout.buffer.write(msgspec.json.encode((status, media_type, len(content))) + b"\n" + content)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _answer_queries(sys.argv[1])
