"""What holds for any text: offsets, order, and independence from how work is split."""

import itertools
import re
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import thingraph

PROSE = [path.read_text(encoding="utf-8") for path in sorted(Path("benchmarks/prose").glob("*.txt"))]
PARAGRAPHS = [paragraph for text in PROSE for paragraph in text.split("\n\n")][:60]
FRAGMENTS = [
    "Marie Curie", " was born in ", "Warsaw", "1867", ". ", "\r\n", "\n\n", "\u00a0", "e\u0301", "👩‍🔬",
    "She", "'s", "n't", "U.S.", "...", "\u200b", "\ud800", "?!", '"', " ", "-", "\x00", "Dr.", "\u2028",
]  # fmt: skip
INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f\u200b\ufeff]")
texts = st.one_of(st.text(), st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))


def graph(document):
    return document.entities, document.relations


def facts(document):
    names = {entity.id: entity.name for entity in document.entities}
    return {(names[each.subject], each.predicate, names[each.object]) for each in document.relations}


@given(text=texts)
def test_offsets_point_into_the_unchanged_text(extractor, text):
    document = extractor.extract(text)
    assert document.text == text
    ids = {entity.id for entity in document.entities}
    for entity in document.entities:
        assert entity.mentions
        assert all(text[mention.start : mention.end] == mention.text for mention in entity.mentions)
    for relation in document.relations:
        assert {relation.subject, relation.object} <= ids
        assert relation.evidence
        assert all(0 <= span.start < span.end <= len(text) for span in relation.evidence)


@given(text=texts)
def test_labels_cover_every_visible_character_once(extractor, text):
    words = extractor.label(text).words
    assert all(text[word.start : word.end] == word.text for word in words)
    assert all(before.end <= after.start for before, after in itertools.pairwise(words))
    labelled = "".join(word.text for word in words)
    assert INVISIBLE.sub("", labelled) == INVISIBLE.sub("", text)


@pytest.mark.parametrize("noisy", ["\x1b[32m{}\x1b[0m {}", "{}\0\n{}", "\x02{}\x03{}"])
def test_control_codes_change_no_fact(extractor, noisy):
    sentences = "Frédéric Chopin died in Paris in 1849.", "Marie Curie was born in Warsaw."
    assert facts(extractor.extract(noisy.format(*sentences))) == facts(extractor.extract(" ".join(sentences)))


def test_results_do_not_depend_on_batch_order_or_workers(extractor):
    alone = [graph(extractor.extract(text)) for text in PARAGRAPHS]
    assert any(relations for _, relations in alone)
    for jobs in (1, 3):
        together = thingraph.load(jobs=jobs).extract_many(PARAGRAPHS[::-1])
        assert [graph(document) for document in together] == alone[::-1]


def test_threads_can_share_one_model(extractor):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor.extract, PARAGRAPHS)) == list(map(extractor.extract, PARAGRAPHS))


def test_a_blank_text_keeps_its_place(extractor):
    documents = list(extractor.extract_many(["", "Marie Curie was born in Warsaw.", " \n"]))
    assert [bool(document.entities) for document in documents] == [False, True, False]


def test_an_endless_stream_is_read_lazily(extractor):
    stream = extractor.extract_many(itertools.repeat("Marie Curie was born in Warsaw."))
    assert [document.id for document in itertools.islice(stream, 3)] == ["0", "1", "2"]


@pytest.mark.parametrize("filler", ["The weather stayed mild all week. ", "and then it rained "])
def test_a_long_text_is_read_to_its_end(extractor, filler):
    document = extractor.extract(filler * 1500 + "\n\nMarie Curie was born in Warsaw.")
    assert ("Marie Curie", "birthPlace", "Warsaw") in facts(document)


@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_hard_wrapping_changes_no_fact(extractor, width):
    for paragraph in [each for each in PARAGRAPHS if len(each) > 300 and "\n" not in each][:12]:
        wrapped = textwrap.fill(paragraph, width, break_on_hyphens=False, break_long_words=False)
        assert facts(extractor.extract(wrapped)) == facts(extractor.extract(paragraph))


def test_items_of_a_list_stay_apart(extractor):
    names = ["Marie Curie", "Albert Einstein", "Niels Bohr", "Lise Meitner"]
    document = extractor.extract("\n".join(names))
    assert [entity.name for entity in document.entities] == names
    assert not document.relations


def test_a_tree_stays_within_its_sentence(extractor):
    words = extractor.label("Dogs chase cats. " * 900, tree=True).words
    assert [word.head for word in words] == [index // 4 * 4 + 1 for index in range(3600)]
    assert [word.dependency for word in words[-4:]] == ["nsubj", "root", "obj", "punct"]


def test_one_string_is_not_taken_for_many_texts(extractor):
    with pytest.raises(TypeError, match="not one string"):
        list(extractor.extract_many("Marie Curie"))
