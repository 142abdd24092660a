"""Runs `thingraph extract` on awkward inputs at two sizes, and on inputs past its limits.

python benchmarks/scaling.py [CASE...]

Prints processor seconds and peak memory. Each run is capped at 4 GB of address space and ten minutes.
"""

import gzip
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import zipfile
from itertools import cycle, islice, repeat
from pathlib import Path

PROSE = "\n".join(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("prose/*.txt")))
MEGABYTE = 1_000_000


def save(path, parts):
    """In parts, because a child's peak memory counts what its parent holds."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(parts)


def book(folder, words):
    save(folder / "a.txt", islice(cycle(re.findall(r"\S+\s*", PROSE)), words))


def no_stop(folder, size):
    page = " ".join(re.findall("[A-Za-z]+", PROSE))[:9999] + " "
    save(folder / "a.txt", repeat(page, size // len(page)))


def one_word(folder, size):
    save(folder / "a.txt", repeat("abcdefghij", size // 10))


def numbers(folder, rows):
    chance = random.Random(0)
    save(folder / "a.txt", ("\t".join(map(str, chance.sample(range(3000), 5))) + "\n" for _ in range(rows)))


def new_name(number):
    return "".join("ba de fi go ku la me ni ro su".split()[int(digit)] for digit in f"{number:05}").title()


def names(folder, people):
    save(folder / "a.txt", (f"Anna {new_name(n)} was born in Paris. " for n in range(people)))


def tiny_files(folder, files):
    for number in range(files):
        (folder / f"{number}.txt").write_text(f"Anna {new_name(number)} was born in Paris.")


def gzip_of_spaces(folder, size):
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(b" " * MEGABYTE) * (size // MEGABYTE))


def word_of_spaces(folder, size):
    with (
        zipfile.ZipFile(folder / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        part.writelines(repeat(b" " * MEGABYTE, size // MEGABYTE))


def nested_html(folder, levels):
    save(folder / "a.html", repeat("<div>", levels))


def nested_json(folder, levels):
    save(folder / "a.json", repeat("[", levels))


CASES = {
    "book": (book, "words", [100_000, 1_000_000]),
    "no-stop": (no_stop, "bytes", [MEGABYTE, 10 * MEGABYTE]),
    "one-word": (one_word, "bytes", [MEGABYTE, 10 * MEGABYTE]),
    "numbers": (numbers, "rows", [10_000, 100_000]),
    "names": (names, "people", [5_000, 50_000]),
    "tiny-files": (tiny_files, "files", [10_000, 100_000]),
    "too-long": (one_word, "bytes", [99 * MEGABYTE, 200 * MEGABYTE]),
    "gzip": (gzip_of_spaces, "bytes", [10_000 * MEGABYTE]),
    "word": (word_of_spaces, "bytes", [1000 * MEGABYTE]),
    "nested-html": (nested_html, "levels", [1_000_000]),
    "nested-json": (nested_json, "levels", [1_000_000]),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (600, 600))


def measure(folder):
    command = [Path(sys.executable).with_name("thingraph"), "extract", ".", "--format=jsonl", "--jobs=1"]
    with subprocess.Popen(
        command, cwd=folder, preexec_fn=cap, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        messages = process.stderr.read().splitlines()
        _, status, usage = os.wait4(process.pid, 0)
    outcome = f"status {os.waitstatus_to_exitcode(status)}: {''.join(messages[-1:])}" if status else ""
    return f"{usage.ru_utime + usage.ru_stime:7.1f} s {usage.ru_maxrss * 1024 / MEGABYTE:6.0f} MB  {outcome}"


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        make, unit, sizes = CASES[name]
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                make(Path(folder), size)
                print(f"{name:12}{size:15,} {unit:7}{measure(folder)}", flush=True)
