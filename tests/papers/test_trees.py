import pytest
from hypothesis import given
from hypothesis import strategies as st

from thingraph import InputError, MarkedPair, Span, Word
from thingraph.papers.lexicon import UNKNOWN_WORDS, Lexicon
from thingraph.papers.pair_inputs import ENTITY_TAGS, PADDING, PairEncoder, Variant
from thingraph.papers.trees import MarkedTree, Step

WORDS = "The school play deals with religion today".split()
TREE = MarkedTree(
    WORDS, [2, 2, 3, 3, 5, 3, 3], "det compound nsubj root case obl advmod".split(), range(1, 3), range(5, 6)
)
LEXICON = Lexicon([PADDING, *ENTITY_TAGS, *UNKNOWN_WORDS, *map(str.lower, WORDS)], folds_case=True)


def segments(tree, **parts):
    rows = PairEncoder(Variant(**parts), LEXICON, ["nsubj", "obl"]).encode(tree)
    return [" ".join(LEXICON.words[row] for row in segment[:, 0] if row) for segment in rows.segments]


def test_the_path_runs_between_the_heads_of_the_entities():
    assert TREE.path() == [Step("nsubj", True, 3), Step("obl", False, 5)]
    assert TREE.distances(TREE.first) == [1, 1, 0, 1, 3, 2, 2]


def test_each_segment_repeats_its_entities():
    assert segments(TREE) == [
        "the <e1S> school play <e1E>",
        "<e1S> school play <e1E> deals with <e2S> religion <e2E>",
        "<e2S> religion <e2E> today",
    ]
    assert segments(TREE, segments=("sentence",), entity_tags=False) == [" ".join(WORDS).lower()]
    assert segments(TREE._replace(first=TREE.second, second=TREE.first)) == segments(TREE)


def test_tags_have_no_tree_position():
    left = PairEncoder(Variant(), LEXICON, []).encode(TREE).segments[0]
    assert left[:5, 1:].tolist() == [[2, 4], [0, 0], [2, 4], [1, 3], [0, 0]]


@given(st.data())
def test_any_heads_give_one_tree_whose_distances_are_its_paths(data):
    count = data.draw(st.integers(1, 12))
    index = st.integers(0, count - 1)
    heads = data.draw(st.lists(index, min_size=count, max_size=count))
    words = [Word(at, at + 1, "w", "Other", 1.0, head, "dep") for at, head in enumerate(heads)]
    first, second = data.draw(index), data.draw(index)
    tree = MarkedTree.of(
        MarkedPair("1", "w" * count, Span(first, first + 1), Span(second, second + 1)), words
    )

    assert sum(head == word for word, head in enumerate(tree.heads)) == 1
    visited = [first, *(step.word for step in tree.path())]
    assert visited[-1] == second
    assert len(set(visited)) == len(visited) == tree.distances(tree.first)[second] + 1
    for before, step in zip(visited, tree.path(), strict=False):
        assert tree.heads[before] == step.word if step.is_upward else tree.heads[step.word] == before


def test_a_mark_around_no_word_is_refused():
    with pytest.raises(InputError, match="pair 7"):
        MarkedTree.of(
            MarkedPair("7", "a ", Span(0, 1), Span(1, 2)), [Word(0, 1, "a", "Other", 1.0, 0, "root")]
        )
