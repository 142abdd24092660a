"""LitBank's excerpts of novels. Its labels follow other conventions, so only a teacher labels them here."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

from thingraph.annotations.tokens import join_tokens
from thingraph.training.corpora.conventions import UNRELATED_NOUNS
from thingraph.training.examples import Coverage, Draft, Example

_SENTENCES = 8


def litbank(path: Path) -> Iterator[Example]:
    with tarfile.open(path) as archive:
        for member in archive:
            if Path(member.name).match("coref/*.txt") and (file := archive.extractfile(member)):
                sentences = file.read().decode().splitlines()
                for start in range(0, len(sentences), _SENTENCES):
                    text, _ = join_tokens(" ".join(sentences[start : start + _SENTENCES]).split())
                    yield Draft(text).example(Coverage(recall=UNRELATED_NOUNS))
