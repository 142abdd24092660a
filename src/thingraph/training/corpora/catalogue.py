"""Every data set of the default model: its files, its weight in the mix, and what is held out of it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from thingraph.errors import InputError
from thingraph.training.corpora import (
    fiction,
    judged,
    name_tags,
    sentence_facts,
    treebanks,
    wikidata,
    word_senses,
    written,
)
from thingraph.training.examples import Example


class Source(NamedTuple):
    read: Callable[[Path], Iterator[Example]]
    # Patterns under the data folder.
    files: str
    # How often an example is drawn, relative to those of other sets.
    repeats: float
    development_files: str = ""
    # Without development files, every so many examples one is held out.
    hold_out_every: int = 0
    # The development scores that its labels support.
    measures: str = ""
    swaps_names: bool = False
    # Whether several examples may be read as one text, which nearly doubles the words that are drawn.
    joins: bool = False


SOURCES = {
    "written": Source(
        written.passages, "", 4.5, hold_out_every=30, measures="names facts", swaps_names=True, joins=True
    ),
    "semeval": Source(
        sentence_facts.semeval, "semeval2010/TRAIN_FILE.TXT", 4.5, hold_out_every=16, measures="marked"
    ),
    "redocred": Source(
        wikidata.redocred, "docred/redocred-train.*", 6, "docred/redocred-tune.*", measures="facts"
    ),
    "judged": Source(
        judged.judged, "gum/train.* masc/masc.tar.gz ud-ewt/train.*", 5, hold_out_every=6, measures="facts"
    ),
    "docred": Source(wikidata.docred, "docred/docred-train.*", 2.5),
    "knowledgenet": Source(sentence_facts.knowledgenet, "knowledgenet/folds*", 2.5, swaps_names=True),
    "core": Source(sentence_facts.core, "core/train.*", 1),
    "fewrel": Source(wikidata.fewrel, "fewrel/*.gz", 0.4),
    "crossner": Source(
        name_tags.crossner,
        "crossner/ai-train.txt crossner/literature-train.txt "
        "crossner/music-train.txt crossner/politics-train.txt",
        6,
        "crossner/*-dev.txt",
        measures="names",
        swaps_names=True,
    ),
    "fewnerd": Source(name_tags.fewnerd, "fewnerd/*.gz", 0.3, hold_out_every=100),
    "multiconer": Source(name_tags.multiconer, "multiconer2/train*", 0.5),
    "wnut": Source(name_tags.wnut, "wnut17/train.conll", 1.5),
    "ewt": Source(treebanks.ewt, "ud-ewt/train.*", 3.5, "ud-ewt/dev.*", measures="tree"),
    "gum": Source(treebanks.gum, "gum/train.*", 2),
    "semcor": Source(word_senses.semcor, "semcor/brown[12].*", 0.8, hold_out_every=40, measures="words"),
    "masc": Source(word_senses.masc, "masc/masc.tar.gz", 0.3),
    "wordnet": Source(word_senses.wordnet_examples, "wordnet", 0.5),
    "litbank": Source(fiction.litbank, "litbank/litbank.tar.gz", 0.1),
}


class Corpus(Struct, frozen=True):
    training: list[Example]
    development: list[Example]


def load_corpus(source: Source, data: Path) -> Corpus:
    def read(patterns: str) -> list[Example]:
        return [example for path in _files(patterns, data) for example in source.read(path)]

    examples = read(source.files)
    if not source.hold_out_every:
        return Corpus(examples, read(source.development_files) if source.development_files else [])
    held_out = examples[:: source.hold_out_every]
    del examples[:: source.hold_out_every]
    return Corpus(examples, held_out)


def _files(patterns: str, data: Path) -> Iterator[Path]:
    if not patterns:
        yield from sorted(written.FOLDER.glob("*.txt"))
    for pattern in patterns.split():
        if not (paths := sorted(data.glob(pattern))):
            raise InputError(f"{data}: holds no {pattern}")
        yield from paths
