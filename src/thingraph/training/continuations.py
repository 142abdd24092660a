"""Unlabelled text to distil on: a language model goes on from the openings of training sentences.

The labelled sets are too small for a student to catch up with its teacher. What is written here need not
be true, since the teacher says only what a text states.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from random import Random
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import split_words
from thingraph.training.corpora.catalogue import Corpus
from thingraph.training.network.pretrained import pretrained_file
from thingraph.training.network.writer import Writer


class Genre(NamedTuple):
    sources: str
    opening_pieces: range
    pieces: int
    text_count: int
    from_any_sentence: bool = True
    swaps_names: bool = True


GENRES = {
    "nouns": Genre("semeval", range(4, 13), 40, 160_000, swaps_names=False),
    "facts": Genre("written knowledgenet core fewrel crossner", range(6, 17), 56, 120_000),
    "news": Genre("written", range(8, 25), 160, 40_000, from_any_sentence=False),
    "abstracts": Genre("docred redocred", range(8, 41), 160, 32_000, from_any_sentence=False),
    "reference": Genre("fewnerd docred", range(12, 25), 112, 32_000),
    "web": Genre("ewt wnut gum semcor masc", range(5, 13), 72, 56_000, swaps_names=False),
}
_TEXTS_AT_ONCE = 4000


def continuations(
    genre: Genre, corpora: Mapping[str, Corpus], *, model: str, device: torch.device, seed: int
) -> Iterator[str]:
    random, writer = Random(seed), Writer(model, device)
    torch.manual_seed(seed)
    tokenizer = Tokenizer.from_file(pretrained_file(model, "tokenizer.json")).compile()
    texts = [each.document.text for name in genre.sources.split() for each in corpora[name].training]
    if genre.from_any_sentence:
        texts = [sentence for text in texts for sentence in _sentences(text)]
    encoded = [each.ids for each in tokenizer.encode_batch(texts)]
    for done in range(0, genre.text_count, _TEXTS_AT_ONCE):
        length = random.choice(genre.opening_pieces)
        openings = [[writer.end, *ids[:length]] for ids in encoded if len(ids) > length]
        drawn = random.choices(openings, k=min(_TEXTS_AT_ONCE, genre.text_count - done))
        rows = writer.write(torch.tensor(drawn), genre.pieces)[:, 1:].tolist()
        ended = [row[: [*row, writer.end].index(writer.end)] for row in rows]
        # The last sentence is cut short.
        yield from filter(
            None, ("".join(_sentences(text)[:-1]).rstrip() for text in map(tokenizer.decode, ended))
        )


def _sentences(text: str) -> list[str]:
    words = split_words(text)
    starts = [words.starts[word] for word in sentence_starts(text, words)]
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]
