"""Times `serve` under 32 clients, one text a request, against `extract` on the same texts.

python benchmarks/server.py TEXTS... [--documents 1500] [--rounds 3]
"""

import argparse
import asyncio
import json
import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from store import run_timed, write_corpus

CLIENTS = 32


async def client(port, bodies):
    """Sends its share over one connection, and counts failures. It is bare, since it shares the CPU."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    failures = 0
    for body in bodies:
        writer.write(
            b"POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        failures += not head.startswith(b"HTTP/1.1 200")
    writer.close()
    return failures


async def load(port, texts):
    bodies = iter([json.dumps({"text": text}).encode() for text in texts])
    return sum(await asyncio.gather(*(client(port, bodies) for _ in range(CLIENTS))))


def time_server(texts):
    """Wall seconds of the requests, CPU seconds of the server's whole life, and failures."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with subprocess.Popen(["thingraph", "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().rpartition(":")[2])
            start = time.perf_counter()
            failures = asyncio.run(load(port, texts))
            wall = time.perf_counter() - start
        finally:
            server.terminate()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--documents", type=int, default=1500)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "texts.jsonl")
        texts = write_corpus(corpus, arguments.inputs, arguments.documents)
        words = sum(len(text.split()) for text in texts)
        print(f"{len(texts):,} texts, {words:,} words, load {os.getloadavg()[0]:.1f}")
        shares = []
        for _ in range(arguments.rounds):
            command_wall, command_cpu = run_timed("extract", corpus, "--format", "jsonl")
            wall, cpu, failures = time_server(texts)
            shares.append((command_wall / wall, command_cpu / cpu))
            print(
                f"words/s: command {words / command_wall:,.0f}, server {words / wall:,.0f}; {failures} failed"
            )
        by_wall, by_cpu = map(statistics.median, zip(*shares, strict=True))
        print(f"the server reaches {by_wall:.0%} of the command's speed, and {by_cpu:.0%} by CPU time")


if __name__ == "__main__":
    main()
