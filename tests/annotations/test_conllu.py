import pytest

from thingraph import InputError


def conllu(*rows):
    """From rows of id, word, part of speech, head, dependency and notes."""
    line = "{0}\t{1}\t_\t{2}\t_\t_\t{3}\t{4}\t_\t{5}\n"
    return "".join(line.format(*row.split()) if row[:1].isdigit() else row + "\n" for row in rows)


def test_ranges_and_empty_nodes_are_no_words(read):
    [document] = read(
        conllu(
            "# text = I can't.",
            "1 I PRON 2 nsubj _",
            "2-3 can't _ _ _ SpaceAfter=No",
            "2 ca AUX 0 root _",
            "3 n't PART 2 advmod _",
            "3.1 go VERB _ _ _",
            "4 . PUNCT 2 punct _",
            "",
            "1 Go VERB 0 root _",
        )
    )
    assert document.text == "I can't. Go"
    heads = [(word.text, word.head) for word in document.words]
    assert heads == [("I", 1), ("ca", 1), ("n't", 1), (".", 1), ("Go", 4)]


def test_names_come_from_the_last_column(read, names):
    rows = "1 Ada PROPN 0 root NER=B-PER", "2 King PROPN 1 flat NER=I-PER", "# newdoc", "1 Go VERB 0 root _"
    assert list(map(names, read(conllu(*rows[:2], "", *rows[2:])))) == [[("Ada King", "PER")], []]


def test_a_referring_phrase_becomes_its_name_or_head(read):
    [document] = read(
        conllu(
            "1 Young ADJ 2 nmod:desc Entity=(1-person",
            "2 Ada PROPN 3 nsubj Entity=1)",
            "3 sold VERB 0 root _",
            "4 her PRON 6 nmod:poss Entity=(2-object(1-person)",
            "5 old ADJ 6 amod _",
            "6 car NOUN 3 obj Entity=2)",
        )
    )
    mentions = [[(each.text, each.kind) for each in entity.mentions] for entity in document.entities]
    assert mentions == [[("Ada", "name"), ("her", "pronoun")], [("car", "nominal")]]


@pytest.mark.parametrize(
    ("second", "message"),
    [("3 on ADV 1 advmod _", "line 2: not the next word"), ("2 on ADV 7 advmod _", "no word 7 to be a head")],
)
def test_a_broken_tree_is_refused(read, second, message):
    with pytest.raises(InputError, match=message):
        read(conllu("1 Go VERB 0 root _", second))
