"""Times `cluster` on a private Ray, and works out the core-hours for a billion words.

python benchmarks/cluster.py TEXTS... [--documents 400] [--jobs 2]
"""

import argparse
import tempfile
from pathlib import Path

from store import run_timed, write_corpus

# Small shards, so that a short run keeps every worker busy to its end.
SHARD_CHARACTERS = "100000"


def time_run(inputs, documents, jobs):
    """Words and wall seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "texts.jsonl")
        words = sum(len(text.split()) for text in write_corpus(corpus, inputs, documents))
        options = ["--jobs", str(jobs), "--shard-characters", SHARD_CHARACTERS]
        return words, run_timed("cluster", corpus, "-o", Path(scratch, "shards"), *options)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--documents", type=int, default=400)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    _, overhead = time_run(arguments.inputs, 1, arguments.jobs)
    words, seconds = time_run(arguments.inputs, arguments.documents, arguments.jobs)
    rate = words / (seconds - overhead) / arguments.jobs
    print(f"one document: {overhead:.1f} s; {words:,} words: {seconds:.1f} s")
    print(f"{rate:,.0f} words a second on each core, so {1e9 / rate / 3600:.1f} core-hours for a billion")


if __name__ == "__main__":
    main()
