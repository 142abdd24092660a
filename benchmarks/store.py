"""Times `index` against `extract` on the same documents, and then look-ups in that store.

python benchmarks/store.py TEXTS... [--documents 10000]
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from thingraph.reading.inputs import read
from thingraph.store import Store


def run_timed(*arguments):
    """The wall and CPU seconds of a thingraph command."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(
        ["thingraph", *arguments], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_corpus(path, inputs, count):
    """Repeats the texts under new ids if there are too few, and returns them."""
    texts = list(islice(cycle(document.text for document in read(inputs)), count))
    path.write_text("".join(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)))
    return texts


def milliseconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - start)


def time_look_ups(folder):
    with Store(folder) as store:
        [size] = store.query("SELECT (COUNT(*) AS ?triples) { ?s ?p ?o }")
        ranked = store.query("""SELECT ?name (COUNT(*) AS ?n) { ?own prov:specializationOf/schema:name ?name }
                                GROUP BY ?name ORDER BY DESC(?n) ?name""")
    names = [row["name"] for row in random.Random(0).sample(ranked, min(500, len(ranked)))]
    commonest, most = ranked[0].values()
    megabytes = sum(path.stat().st_size for path in folder.rglob("*")) / 1e6
    print(f"store: {size['triples']:,} triples, {megabytes:.0f} MB")
    print(f"opening: {milliseconds(lambda: Store(folder).close()):.0f} ms")
    with Store(folder) as store:

        def by_sparql(name):
            store.query(f"SELECT * {{ ?x schema:name {json.dumps(name, ensure_ascii=False)} ; ?p ?o }}")

        for title, look_up in (("SPARQL by name", by_sparql), ("about", store.about)):
            times = [milliseconds(look_up, name) for name in names]
            print(
                f"{title}: median {statistics.median(times):.2f} ms, "
                f"99th percentile {statistics.quantiles(times, n=100)[-1]:.1f} ms, "
                f"commonest name (in {most:,} documents) {milliseconds(look_up, commonest):.1f} ms"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--documents", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus, folder = Path(scratch, "texts.jsonl"), Path(scratch, "store")
        words = sum(len(text.split()) for text in write_corpus(corpus, arguments.inputs, arguments.documents))
        print(f"{arguments.documents:,} documents, {words:,} words, load {os.getloadavg()[0]:.1f}")
        extract = run_timed("extract", corpus, "--format", "jsonl")
        print(f"extract: {extract[0]:.1f} s, {extract[1]:.1f} s of CPU")
        for title in ("index", "index again"):
            wall, cpu = run_timed("index", corpus, "--store", folder)
            print(
                f"{title}: {wall:.1f} s ({wall / extract[0]:.2f}x), CPU {cpu:.1f} s ({cpu / extract[1]:.2f}x)"
            )
        time_look_ups(folder)
        print(f"removing one document: {run_timed('index', '--store', folder, '--remove', '0')[0]:.2f} s")


if __name__ == "__main__":
    main()
