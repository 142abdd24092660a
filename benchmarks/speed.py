"""Times thingraph beside its peers, and through each of its interfaces. Linux only.

python benchmarks/speed.py --data DIR [--peers PYTHON] [PART...]

The texts are DocRED's Wikipedia abstracts, which are dense with names and so a hard case for thingraph.
A word is what spaces separate. Every timing of a command includes its start.
"""

import argparse
import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import thingraph
from thingraph.annotations.tokens import join_tokens
from thingraph.writing.formats import FORMATS

THINGRAPH = Path(sys.executable).with_name("thingraph")
PEERS = Path(__file__).with_name("peers.py")
CORES = sorted(os.sched_getaffinity(0))
ROUNDS = 3
# The peers' libraries report usage unless told not to.
ENVIRONMENT = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1"}


def run(*command, cores=None):
    """The command's seconds and peak megabytes. GNU time keeps this process's memory out of the count."""
    allowed = ",".join(map(str, CORES[:cores]))
    with tempfile.NamedTemporaryFile("r") as peak:
        command = ["taskset", "-c", allowed, "time", "-f", "%M", "-o", peak.name, *map(str, command)]
        start = time.perf_counter()
        subprocess.run(
            command, check=True, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        return time.perf_counter() - start, int(peak.read()) / 1024


def extract(path, cores=None):
    return run(THINGRAPH, "extract", path, "--format", "jsonl", cores=cores)


def word_count(texts):
    return sum(len(text.split()) for text in texts)


class Benchmark:
    def __init__(self, data, peer_python, folder):
        records = json.loads(gzip.decompress((data / "docred/docred-train.json.gz").read_bytes()))
        self.articles = [join_tokens(word for each in r["sents"] for word in each)[0] for r in records]
        self.sentences = [each for text in self.articles for each in re.split(r"(?<=[a-z]\.) ", text)]
        self.peer_python, self.folder = peer_python, folder

    def take(self, words, source=None):
        texts = []
        for text in cycle(source or self.articles):
            if words <= 0:
                return texts
            texts.append(text)
            words -= len(text.split())

    def write(self, name, texts):
        path = self.folder / f"{name}.jsonl"
        path.write_text("".join(json.dumps({"id": str(n), "text": t}) + "\n" for n, t in enumerate(texts)))
        return path

    def spacy(self):
        """Takes turns, so that both meet the same noise, and keeps each one's median."""
        texts = self.take(200_000)
        path = self.write("articles", texts)
        for cores in sorted({1, len(CORES)}):
            peer = self.peer_python, PEERS, "spacy", path, cores
            rounds = [(extract(path, cores)[0], run(*peer, cores=cores)[0]) for _ in range(ROUNDS)]
            ours, theirs = (word_count(texts) / statistics.median(each) for each in zip(*rounds, strict=True))
            print(f"{cores} cores: {ours:,.0f} words/s, spaCy {theirs:,.0f}: {ours / theirs:.2f}x")

    def bert(self):
        """BERT reads a twentieth of the words, so its start is left out, in its favour."""
        texts, few = self.take(200_000), self.take(10_000)
        for cores in sorted({1, len(CORES)}):
            ours = word_count(texts) / extract(self.write("articles", texts), cores)[0]
            start, whole = (
                run(self.peer_python, PEERS, "bert", self.write("few", each), cores, cores=cores)[0]
                for each in ([], few)
            )
            theirs = word_count(few) / (whole - start)
            print(f"{cores} cores: {ours:,.0f} words/s, bert-base-NER {theirs:,.0f}: {ours / theirs:.1f}x")

    def latency(self):
        starts = [run(THINGRAPH, "extract", "--text", text)[0] for text in self.sentences[:9]]
        print(f"command start to first result: {statistics.median(starts):.2f} s")
        extractor, seconds = thingraph.load(), []
        for text in self.sentences[:2000]:
            start = time.perf_counter()
            extractor.extract(text)
            seconds.append(time.perf_counter() - start)
        length = statistics.median(len(text.split()) for text in self.sentences[:2000])
        print(f"one sentence (median {length:.0f} words): {1000 * statistics.median(seconds):.2f} ms")

    def memory(self):
        for words in (500_000, 5_000_000):
            print(f"{words:,} words: peak {extract(self.write('stream', self.take(words)))[1]:.0f} MB")

    def book(self):
        texts = self.take(500_000)
        apart, _ = extract(self.write("articles", texts))
        joined, peak = extract(self.write("book", ["\n\n".join(texts)]))
        print(f"one 500,000-word document: {joined / apart:.2f}x the time of short ones, peak {peak:.0f} MB")

    def shapes(self):
        names = dict.fromkeys(re.findall(r"\b[A-Z][a-z]+ [A-Z][a-z]+\b", " ".join(self.articles)))
        names = list(names)[:20_000]
        inputs = {
            "articles": self.take(100_000),
            "100,000 short lines": [" ".join(each.split()[:5]) for each in self.take(3e6, self.sentences)][
                :100_000
            ],
            "a list of 2,000 names": ["\n".join(names[:2000])],
            f"a list of {len(names):,} names": ["\n".join(names)],
        }
        extractor = thingraph.load()
        for title, texts in inputs.items():
            path, speeds = self.write("shape", texts), []
            for command in ("extract", "label"):
                seconds, _ = run(THINGRAPH, command, path, "--format", "jsonl")
                start = time.perf_counter()
                for _ in getattr(extractor, f"{command}_many")(texts):
                    pass
                in_python = word_count(texts) / (time.perf_counter() - start)
                speeds.append(f"{command} {word_count(texts) / seconds:,.0f}, in Python {in_python:,.0f}")
            print(f"{title}, words/s: {'; '.join(speeds)}")

    def formats(self):
        texts = self.take(100_000)
        path = self.write("articles", texts)
        for name in FORMATS:
            seconds, _ = run(THINGRAPH, "extract", path, "--format", name, "-o", self.folder / name)
            print(f"--format {name}: {word_count(texts) / seconds:,.0f} words/s")


PARTS = ("spacy", "bert", "latency", "book", "memory", "shapes", "formats")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument(
        "--peers", default=sys.executable, help="a Python that has en_core_web_sm and transformers"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.data, arguments.peers, Path(folder))
        for part in arguments.parts or PARTS:
            getattr(benchmark, part)()
            sys.stdout.flush()
