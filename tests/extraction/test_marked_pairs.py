"""`relate_many` answers any two spans, whatever else is in its batch."""

from hypothesis import given
from hypothesis import strategies as st

from thingraph import MarkedPair, Span
from thingraph.ontology.predicates import SEMEVAL_LABELS, opposite_label

WORDS = ["the", "smoke", "from", "a", "fire", ".", "in", "Kraków", "🙂", "x7q" * 30, "box", "made", "by"]


@st.composite
def pairs(draw):
    """Spans may overlap, and may lie hundreds of pieces apart."""
    words = draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=12)) * draw(st.sampled_from([1, 40]))
    edges = st.lists(st.integers(0, len(words)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = [
        Span(sum(len(word) + 1 for word in words[:start]), len(" ".join(words[:end])))
        for start, end in draw(st.lists(edges, min_size=2, max_size=2, unique_by=tuple))
    ]
    return MarkedPair("", " ".join(words), *spans)


def marked(text, first, second):
    return MarkedPair(
        "", text, *(Span(text.index(word), text.index(word) + len(word)) for word in (first, second))
    )


@given(st.lists(pairs(), max_size=5))
def test_a_label_does_not_depend_on_the_batch(extractor, batch):
    labels = list(extractor.relate_many(batch))
    assert labels == [label for pair in batch for label in extractor.relate_many([pair])]
    assert set(labels) <= set(SEMEVAL_LABELS)


@given(pairs())
def test_exchanging_the_marks_turns_the_label(extractor, pair):
    label, turned = extractor.relate_many([pair, MarkedPair("", pair.text, pair.second, pair.first)])
    assert turned == opposite_label(label)


def test_each_pair_of_a_long_text_gets_its_own_relation(extractor):
    text = "It rained. " * 300 + "The outage was caused by a storm, so we poured the water into a tank."
    asked = [marked(text, "outage", "storm"), marked(text, "water", "tank")]
    assert list(extractor.relate_many(asked)) == ["Cause-Effect(e2,e1)", "Entity-Destination(e1,e2)"]
