import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch

import thingraph
from thingraph import InputError, ModelError
from thingraph.annotations.files import read_labelled
from thingraph.annotations.semeval import read_semeval
from thingraph.cli.main import main
from thingraph.evaluation.metrics import semeval_f1
from thingraph.papers.folder import read_words
from thingraph.papers.lexicon import Lexicon
from thingraph.papers.pair_inputs import PairEncoder, Variant, collate
from thingraph.papers.relations import marked_trees
from thingraph.training.papers.architectures import train_architecture
from thingraph.training.papers.tran.lesson import Settings, train_sacnn_deprnn, turned
from thingraph.training.papers.tran.pairs import marked_pairs

SCORER_EXAMPLES = Path(__file__).parents[4] / "shared/data/semeval2010/scorer-examples"
NOUNS = ["storm", "fire", "box", "pill", "noise"]
PHRASES = {
    "caused the": "Triggers(e1,e2)",
    "was slowly caused by the": "Triggers(e2,e1)",
    "is inside the": "Within(e1,e2)",
    "and the": "Other",
}
LINES = "".join(
    f'{number}\t"The <e1>{first}</e1> {phrase} <e2>{second}</e2>."\n{PHRASES[phrase]}\n\n'
    for number, (first, second, phrase) in enumerate(product(NOUNS, NOUNS, PHRASES), 1)
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("tran")
    (place / "pairs.txt").write_text(LINES)
    words, random = [*NOUNS, "the", "caused", "inside", "flood"], np.random.default_rng(0)
    lines = [" ".join([word, *map(str, random.normal(size=12))]) + "\n" for word in words]
    (place / "vectors.txt").write_text("".join(lines))
    train_architecture(
        "sacnn-deprnn", [place / "pairs.txt"], place / "model", vectors=place / "vectors.txt", epochs=20
    )
    return place / "model"


def relate(capfd, tmp_path, lines, *options):
    (tmp_path / "asked.txt").write_text(lines)
    assert main(["relate", str(tmp_path / "asked.txt"), *map(str, options)]) == 0
    return [line.split("\t") for line in capfd.readouterr().out.splitlines()]


def test_it_learns_a_users_own_relations_in_either_order(folder, tmp_path, capfd):
    lines = (
        'a\t"The <e1>flood</e1> caused the <e2>noise</e2>."\n'
        'b\t"The <e2>flood</e2> caused the <e1>noise</e1>."\n'
        'c\t"The <e1>pill</e1> is inside the <e2>jar</e2>."\nWithin(e1,e2)\n'
    )
    assert relate(capfd, tmp_path, lines, "--model", folder) == [
        ["a", "Triggers(e1,e2)"],
        ["b", "Triggers(e2,e1)"],
        ["c", "Within(e1,e2)"],
    ]
    assert "flood" in read_words(folder)


def test_explain_shows_three_weights_and_the_path(folder, tmp_path, capfd):
    line = "The <e1>storm</e1> caused the <e2>fire</e2>."
    [[_, _, _, weights, path]] = relate(capfd, tmp_path, line, "--model", folder, "--explain")
    shares = re.fullmatch(r"left=(\S+) middle=(\S+) right=(\S+)", weights).groups()
    assert sum(map(float, shares)) == pytest.approx(1, abs=0.02)
    assert path == "storm <-nsubj- caused -obj-> fire"


def test_a_preposition_is_on_the_path(folder, tmp_path, capfd):
    line = "The <e1>pill</e1> fell into the <e2>box</e2>."
    [[*_, path]] = relate(capfd, tmp_path, line, "--model", folder, "--explain")
    assert path == "pill <-nsubj- fell -obl-> into -pobj-> box"


def test_a_folder_of_format_1_keeps_its_paths_and_scores(extractor, tmp_path):
    pairs = list(read_semeval(LINES, "lines", own_labels=True))[:12]
    examples = list(zip(marked_trees(pairs, extractor), (pair.label for pair in pairs), strict=True))
    settings = Settings(Variant(prepositions=False), epochs=1)
    train_sacnn_deprnn(examples, {"the": np.ones(6, np.float32)}, tmp_path, settings, checkpoints=tmp_path)
    before = list(thingraph.load(tmp_path).explain_many(pairs))

    config = json.loads((tmp_path / "config.json").read_text()) | {"format_version": 1}
    del config["variant"]["prepositions"]
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert list(thingraph.load(tmp_path).explain_many(pairs)) == before
    assert before[1].path.endswith("caused -obl-> storm")


def test_a_turned_path_is_the_path_from_the_second_entity_to_the_first(extractor):
    trees = list(marked_trees(list(read_semeval(LINES, "lines", own_labels=True))[:8], extractor))
    words = sorted({word for tree in trees for word in tree.words})
    names = sorted({step.dependency for tree in trees for step in tree.path(prepositions=True)})
    encoder = PairEncoder(Variant(segments=(), entity_tags=False), Lexicon(words, folds_case=False), names)
    batch = collate(list(map(encoder.encode, trees)))
    for tree, rows in zip(trees, turned(torch.tensor(batch.paths), torch.tensor(batch.steps)), strict=True):
        back = tree._replace(first=tree.second, second=tree.first).path(prepositions=True)
        assert words[rows[0, 0]] == tree.words[tree.anchor(tree.second)]
        assert [
            (words[word], names[kind - 1], up) for word, kind, up in rows[1 : len(back) + 1].tolist()
        ] == [(tree.words[step.word], step.dependency, step.is_upward) for step in back]


def test_it_says_what_it_cannot_do(folder):
    model = thingraph.load(folder)
    for job in (model.extract, model.label):
        with pytest.raises(ModelError, match=r"a sacnn-deprnn model cannot .* `thingraph relate` only"):
            job("Marie Curie was born in Warsaw.")


@pytest.mark.parametrize(
    "variant",
    [
        Variant(),
        Variant(segments=()),
        Variant(path=False, entity_tags=False, tree_positions=False, segments=("sentence",)),
    ],
)
def test_the_export_of_one_sentence_agrees_with_torch_on_a_padded_batch(variant, extractor, tmp_path):
    pairs = list(read_semeval(LINES, "lines", own_labels=True))[:12]
    trees = list(marked_trees(pairs, extractor))
    # No arcs lie between these entities, and many between the next.
    trees[0] = trees[0]._replace(second=trees[0].first)
    trees[1] = trees[1]._replace(heads=[0, *range(len(trees[1].words) - 1)])
    examples = [(tree, pair.label) for tree, pair in zip(trees, pairs, strict=True)]
    vectors = {"the": np.ones(6, dtype=np.float32)}
    settings = Settings(variant, epochs=2)
    network, _ = train_sacnn_deprnn(examples, vectors, tmp_path / "model", settings, checkpoints=tmp_path)

    config = json.loads((tmp_path / "model" / "config.json").read_text())
    lexicon = Lexicon(read_words(tmp_path / "model"), folds_case=True)
    batch = collate(
        list(map(PairEncoder(variant, lexicon, config["dependencies"]).encode, trees)), multiple=64
    )
    with torch.no_grad():
        segments = list(map(torch.tensor, batch.segments))
        logits, alpha = network(segments, torch.tensor(batch.paths), torch.tensor(batch.steps))
    logits = logits.mean(0)
    exported = list(thingraph.load(tmp_path / "model").explain_trees(trees))
    assert [each.label for each in exported] == [config["labels"][row] for row in logits.argmax(1)]
    np.testing.assert_allclose([each.score for each in exported], logits.softmax(1).amax(1), atol=1e-5)
    np.testing.assert_allclose([[*each.attention.values()] for each in exported], alpha, atol=1e-5)


def test_documents_become_pairs_within_sentences(tmp_path):
    text = "Hello Bob. Acme hired Ann in Rome."
    entities = [
        {
            "id": name,
            "type": "Thing",
            "mentions": [{"start": text.index(name), "end": text.index(name) + len(name)}],
        }
        for name in ("Bob", "Acme", "Ann", "Rome")
    ]
    relations = [{"subject": "Ann", "predicate": "worksFor", "object": "Acme"}]
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"text": text, "entities": entities, "relations": relations})
    )
    [record] = read_labelled(tmp_path / "a.jsonl")[0].records
    assert [
        (
            pair.text[pair.first.start : pair.first.end],
            pair.text[pair.second.start : pair.second.end],
            pair.label,
        )
        for pair in marked_pairs(record)
    ] == [("Acme", "Ann", "worksFor(e2,e1)"), ("Acme", "Rome", "Other"), ("Ann", "Rome", "Other")]


@pytest.mark.parametrize(
    "fault",
    [
        '2\t"A <e1>b</e1> c."\nOther',
        '2\t"<e1>A <e2>b</e1> c</e2>."\nOther',
        "Cause-Efect(e1,e2)",
    ],
)
def test_a_malformed_line_is_reported_with_its_file_and_line(tmp_path, fault):
    path = tmp_path / "bad.txt"
    sound = '1\t"<e1>Rain</e1> makes <e2>mud</e2>."\n'
    path.write_text(f"{sound}Cause-Effect(e1,e2)\n{sound}{fault}\n")
    with pytest.raises(InputError, match=r"bad\.txt, line 4"):
        train_architecture("sacnn-deprnn", [path], tmp_path / "model", vectors=path)


@pytest.mark.skipif(not SCORER_EXAMPLES.exists(), reason="needs the official scorer's examples in ../shared")
@pytest.mark.parametrize("number", [1, 2, 3, 5])
def test_the_metric_gives_the_official_scorers_figures(number):
    key, proposed = (
        dict(line.split() for line in (SCORER_EXAMPLES / f"{name}{number}.txt").read_text().splitlines())
        for name in ("answer_key", "proposed_answer")
    )
    result = (SCORER_EXAMPLES / f"result_scores{number}.txt").read_text()
    official = re.search(r"official score .* = ([\d.]+)%", result)[1]
    assert f"{semeval_f1(list(key.values()), [proposed.get(id, 'Other') for id in key]):.2f}" == official
