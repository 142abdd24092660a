import gzip

import numpy as np
import pytest

from thingraph import InputError
from thingraph.training.papers import vectors
from thingraph.training.papers.vectors import read_vectors

GLOVE = "the 1 2 3\nZürich 4 5 6\n. . . 7 8 9\n"
EXPECTED = {"the": [1, 2, 3], "Zürich": [4, 5, 6], ". . .": [7, 8, 9]}


def read(path, *wanted):
    return {word: vector.tolist() for word, vector in read_vectors(path, set(wanted)).items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE.encode()),
        ("word2vec.txt", b"3 3\n" + GLOVE.replace("\n", " \n").encode()),
        ("windows.txt", ("\n" + GLOVE).replace("\n", "\r\n").encode("utf-8-sig")),
        ("glove.txt.gz", gzip.compress(GLOVE.encode(), mtime=0)),
    ],
)
def test_text_formats_give_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read(tmp_path / name, "The") == EXPECTED


def test_a_rare_word_is_kept_only_when_it_is_wanted(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "COMMON_WORDS", 1)
    (tmp_path / "v").write_text("a 1 2\nb 3 4\nc 5 6\n")
    assert read(tmp_path / "v", "C") == {"a": [1, 2], "c": [5, 6]}


@pytest.mark.parametrize("line", ["cat 1 2", "cat 1 x 3", "cat 1 nan 3"])
def test_a_malformed_line_is_named(tmp_path, line):
    (tmp_path / "v.txt").write_text(f"the 1 2 3\n{line}\n")
    with pytest.raises(InputError, match=r"v\.txt, line 2: expected a word and 3 numbers"):
        read(tmp_path / "v.txt", "the")


def test_vectors_of_other_words_are_refused(tmp_path):
    (tmp_path / "v.txt").write_text("der 1 2 3\n")
    with pytest.raises(InputError, match="no word of the training data"):
        read(tmp_path / "v.txt", "the")


def test_a_folder_that_spacy_wrote_is_read(tmp_path):
    spacy = pytest.importorskip("spacy")
    vocabulary = spacy.vocab.Vocab()
    given = {"coffee": [1, 2], "Zürich-born writers": [3, 4], "Agent": [5, 6], "us": [7, 8], "US": [9, 1]}
    for word, vector in given.items():
        vocabulary.set_vector(word, np.array(vector, dtype=np.float32))
    (tmp_path / "en_model-1.0").mkdir()
    vocabulary.to_disk(tmp_path / "en_model-1.0" / "vocab")
    assert read(tmp_path, "coffee") == {
        "coffee": [1, 2],
        "zürich-born writers": [3, 4],
        "agent": [5, 6],
        "us": [7, 8],
        "US": [9, 1],
    }
