"""Whatever the bytes, our own parsers give records or an `InputError`. Any other error is a bug of ours."""

import io
import os
import random
from contextlib import suppress

import pytest

from thingraph import InputError
from thingraph.reading.formats import choose_format
from thingraph.reading.records import Columns

# FUZZ_RUNS=500000 makes it a search of some minutes.
RUNS = int(os.environ.get("FUZZ_RUNS", 300))
TEXT = "José Ibáñez was born in Málaga"
SEEDS = {
    "a.csv": f'Births\n\nid,text\n1,"{TEXT}, Spain"\n2,{TEXT}\n',
    "a.jsonl": f'{{"id": 1, "text": "{TEXT}"}}\n{{"Text": null}}\n',
    "a.json": f'{{"data": [{{"body": "{TEXT}"}}, "{TEXT}"]}}',
    "a.mbox": f"From a Mon Jan  4 10:00:00 2021\nSubject: Re\n\n> {TEXT}\n" * 2,
    "a.html": f"<html><nav><a href='/'>Home</a></nav><main><p>{TEXT}</p></main>",
    "a.md": f"---\ntitle: x\n---\n# Births\n\n* **{TEXT}**\n",
}
PIECES = [
    *rb'" "" , ; | { } [ ] : \ < > * text id Body null 1e999 NaN \ud800 {"text": <!-- <article> ```'.split(),
    *(b" ", b"\t", b"\n", b"\r", b"\0", b"\x81", b"\xe9", b"\xff\xfe", b"\xef\xbb\xbf", b"sep=;\n"),
    *(b"<meta charset=utf-16>", b"\nContent-Type: multipart/mixed; boundary=x\n", b"\n--x\n", b"=?utf-8?b?"),
]


def mutated(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 2, 4, 8, 20])):
        at = chance.randint(0, len(content))
        piece = chance.choice([chance.choice(PIECES)] * 4 + [b"", chance.randbytes(1), content[at // 2 : at]])
        content[at : at + chance.choice([0, 0, 0, 1, 20])] = piece
    return bytes(content)


@pytest.mark.parametrize("name", SEEDS)
def test_mutated_files_give_records_or_a_named_fault(name):
    chance = random.Random(name)
    texts = 0
    for _ in range(RUNS):
        content = mutated(SEEDS[name].encode(chance.choice(["utf-8"] * 5 + ["cp1252", "utf-16"])), chance)
        columns = chance.choice([Columns(), Columns(), Columns("body"), Columns("text", "id")])
        with suppress(InputError):
            stream = io.BufferedReader(io.BytesIO(content))
            for record in choose_format(name, content, None).read(stream, columns):
                assert isinstance(record.text, str | InputError | None) and isinstance(record.id, str)
                texts += isinstance(record.text, str)
    assert texts > RUNS / 100
