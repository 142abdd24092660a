import json
import shutil
from itertools import product

import numpy as np
import pytest
import torch

import thingraph
from thingraph import ModelError
from thingraph.cli.main import main
from thingraph.papers.folder import read_words
from thingraph.papers.lexicon import Lexicon
from thingraph.training.papers.architectures import train_architecture
from thingraph.training.papers.silva.crf import crf_labels, train_crf
from thingraph.training.papers.silva.glove import cooccurrences, train_glove
from thingraph.training.papers.silva.lesson import Settings, train_bilstm
from thingraph.training.papers.silva.sentences import Sentence

TAGGED = [
    [(person, "I-PER"), ("left", "O"), (firm, "I-ORG"), ("for", "O"), (place, "I-LOC"), (".", "O")]
    for person, firm, place in product(
        ["Ann", "Bob", "Eve", "Max"], ["Acme", "Initech", "Hooli"], ["Rome", "Oslo"]
    )
] * 4
SENTENCES = [
    Sentence(" ".join(words), list(words), list(tags))
    for words, tags in (zip(*each, strict=True) for each in TAGGED)
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("silva")
    (place / "columns.txt").write_text(
        "\n".join("".join(f"{word} {tag}\n" for word, tag in each) for each in TAGGED)
    )
    (place / "wikiner.txt").write_text("Max|NNP|I-PER left|VBD|O Hamlet|NNP|I-MISC\n")
    train_architecture("bilstm", [place / "columns.txt", place / "wikiner.txt"], place / "model", epochs=30)
    return place / "model"


def test_the_usual_tags_become_categories(folder, capfd):
    assert (
        main(["label", "--model", str(folder), "--format", "jsonl", "--text", "Eve left Acme for Oslo."]) == 0
    )
    categories = [word["category"] for word in json.loads(capfd.readouterr().out)["words"]]
    assert categories == ["Person", "Other", "Organization", "Other", "Place", "Other"]
    assert thingraph.load(folder).labels == ("Misc", "Organization", "Other", "Person", "Place")


def test_a_long_sentence_is_labelled_to_its_end(folder):
    long, empty = thingraph.load(folder).label_many(
        ["Ann left Acme for Rome, " * 30 + "Bob left Hooli for Oslo.", " "]
    )
    assert len(long.words) == 186
    assert [word.category for word in long.words[-2:]] == ["Place", "Other"]
    assert empty.words == ()


def test_it_says_what_it_cannot_do(folder):
    model = thingraph.load(folder)
    for job in (
        lambda: model.extract("Ann"),
        lambda: model.relate_many([]),
        lambda: model.label("Ann", tree=True),
    ):
        with pytest.raises(ModelError, match=r"a bilstm model cannot .* `thingraph label` only"):
            job()


def test_a_damaged_folder_is_refused(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "copy")
    (tmp_path / "copy" / "network.onnx").write_bytes(b"cut")
    with pytest.raises(ModelError, match=r"network\.onnx: damaged"):
        thingraph.load(tmp_path / "copy")


def test_the_export_of_one_sentence_agrees_with_torch_on_a_padded_batch(tmp_path):
    settings = Settings(epochs=1, glove_steps=2)
    network, _ = train_bilstm(SENTENCES, tmp_path / "model", settings, checkpoints=tmp_path)
    texts = ["Ann left Acme for Rome and for 7 Unseen places", "Bob left", "Oslo"]
    lexicon = Lexicon(read_words(tmp_path / "model"), folds_case=False)
    rows = [torch.tensor(lexicon.rows(text.split())) for text in texts]
    with torch.no_grad():
        expected = network(
            torch.nn.utils.rnn.pad_sequence(rows, True), torch.tensor([len(each) for each in rows])
        )
    model = thingraph.load(tmp_path / "model")
    for document, probabilities in zip(model.label_many(texts), expected, strict=True):
        scores, best = probabilities[: len(document.words)].max(dim=1)
        assert [word.category for word in document.words] == [model.labels[row] for row in best]
        np.testing.assert_allclose([word.score for word in document.words], scores, atol=6e-4)


def test_cooccurrence_falls_with_distance_and_stops_at_a_sentences_end():
    assert cooccurrences([[0, 1, 2], [3, 0]], 4).to_dense()[0].tolist() == [0, 1, 0.5, 1]


def test_glove_puts_words_of_like_company_together(tmp_path):
    random = np.random.default_rng(0)
    topics = [random.integers(start, start + 5, 8).tolist() for start in (0, 5) for _ in range(60)]
    x = cooccurrences([*topics, list(range(10)), [0, 9], [5, 4], [1, 8, 2, 7, 3, 6]], 10)
    vectors = train_glove(x, width=16, steps=80, checkpoint=tmp_path / "glove.pt", seed=0)
    nearest = (torch.cdist(vectors, vectors) + 99 * torch.eye(10)).argmin(dim=1)
    assert (nearest // 5).tolist() == [0] * 5 + [1] * 5


def test_the_crf_reads_unlabelled_words_and_gives_them_no_label(tmp_path):
    train_crf(SENTENCES, tmp_path / "crf", iterations=20)
    asked = Sentence("", ["Zoe", "left", "Acme", "for", "Lima", "."], ["?", "", "?", "", "?", "?"])
    assert list(crf_labels(tmp_path / "crf", [asked])) == [["I-PER", "", "I-ORG", "", "I-LOC", "O"]]
