"""Reads pretrained word vectors: word2vec or GloVe text, or a spaCy model's folder."""

import gzip
import struct
from collections.abc import Iterator, Set
from pathlib import Path

import msgspec
import numpy as np

from thingraph.arrays import Floats
from thingraph.errors import InputError

# These files list frequent words first. A model keeps so many, and every word of its training data.
COMMON_WORDS = 150_000

_MURMUR_FACTOR = 0xC6A4A7935BD1E995
_WORD_MASK = (1 << 64) - 1


def read_vectors(path: Path, wanted: Set[str]) -> dict[str, Floats]:
    """The vectors of the most frequent words, and of the wanted words or their lower case."""
    wanted = wanted | {word.lower() for word in wanted}
    try:
        vectors = dict(_spacy_vectors(path, wanted) if path.is_dir() else _text_vectors(path, wanted))
    except (OSError, EOFError, ValueError) as error:
        raise InputError(
            f"{path}: cannot read word vectors: {getattr(error, 'strerror', 0) or error}"
        ) from error
    if wanted.isdisjoint(vectors):
        raise InputError(f"{path}: holds a vector for no word of the training data")
    return vectors


def _text_vectors(path: Path, wanted: Set[str]) -> Iterator[tuple[str, Floats]]:
    width = 0
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        for number, raw_line in enumerate(file, 1):
            # Bytes split at ASCII spaces only: GloVe has words that hold a no-break space.
            line = raw_line.removeprefix(b"\xef\xbb\xbf").strip()
            if not line:
                continue
            if not width:
                fields = line.split()
                is_header = len(fields) == 2 and all(field.isdigit() for field in fields)
                width = int(fields[1]) if is_header else max(len(fields) - 1, 2)
                if is_header:
                    continue
            if number > COMMON_WORDS and line.split(None, 1)[0].decode(errors="replace") not in wanted:
                continue
            word, *numbers = line.rsplit(None, width)
            try:
                vector = np.array(numbers, dtype=np.float32).reshape(width)
                yield word.decode(errors="replace"), np.asarray_chkfinite(vector)
            except ValueError:
                raise InputError(
                    f"{path}, line {number}: expected a word and {width} numbers, "
                    "as in word2vec's or GloVe's UTF-8 text format"
                ) from None


def _spacy_vectors(folder: Path, wanted: Set[str]) -> Iterator[tuple[str, Floats]]:
    """An installed model keeps its files one folder down."""
    found = [*folder.glob("vocab/key2row"), *folder.glob("*/vocab/key2row")]
    if not found:
        raise InputError(f"{folder}: not a spaCy model's folder: it has no vocab/key2row")
    table = np.load(found[0].with_name("vectors"), mmap_mode="r")
    row_of_key = msgspec.msgpack.decode(found[0].read_bytes(), type=dict[int, int])
    strings = msgspec.json.decode(found[0].with_name("strings.json").read_bytes(), type=list[str])
    word_of_key = {_spacy_key(word): word for word in strings}
    rows = {word_of_key[key]: row for key, row in row_of_key.items() if key in word_of_key}
    # spaCy numbers the words that are also its own labels ("agent", "case"), so they take another case's row.
    kept: dict[str, int] = {}
    for word, row in rows.items():
        lower = word.lower()
        if len(kept) < COMMON_WORDS or lower in wanted:
            kept.setdefault(lower, rows.get(lower, row))
            if row != kept[lower]:
                kept[word] = row
    return zip(kept, np.asarray(table[list(kept.values())]), strict=True)


def _spacy_key(word: str) -> int:
    """MurmurHash64A with seed 1. Only spaCy itself, a large install, offers it to Python."""
    data = word.encode(errors="surrogatepass")
    key = (1 ^ len(data) * _MURMUR_FACTOR) & _WORD_MASK
    for block in struct.unpack_from(f"<{len(data) // 8}Q", data):
        block = block * _MURMUR_FACTOR & _WORD_MASK
        key = (key ^ (block ^ block >> 47) * _MURMUR_FACTOR) * _MURMUR_FACTOR & _WORD_MASK
    if tail := data[len(data) // 8 * 8 :]:
        key = (key ^ int.from_bytes(tail, "little")) * _MURMUR_FACTOR & _WORD_MASK
    key = (key ^ key >> 47) * _MURMUR_FACTOR & _WORD_MASK
    return key ^ key >> 47
