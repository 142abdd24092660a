import gzip

import pytest

from thingraph import InputError

TOKENS = "Ada Lovelace met Tom Ann in New York City .".split()
NAMES = [("Ada Lovelace", "PER"), ("Tom", "PER"), ("Ann", "PER"), ("New York City", "LOC")]
SCHEMES = {
    "IOB1": "I-PER I-PER O I-PER B-PER O I-LOC I-LOC I-LOC O",
    "BIO": "B-PER I-PER O B-PER B-PER O B-LOC I-LOC I-LOC O",
    "BIOES": "B-PER E-PER O S-PER S-PER O B-LOC I-LOC E-LOC O",
    "BILOU": "B-PER L-PER O U-PER U-PER O B-LOC I-LOC L-LOC O",
    "typed by hand": "b-PER i-per o B-PER B-PER O B-LOC I-Loc I-LOC O",
}


def columns(line="{token}\t{tag}", tags=SCHEMES["BIO"]):
    rows = enumerate(zip(TOKENS, tags.split(), strict=True), 1)
    return "".join(line.format(number=n, token=token, tag=tag) + "\n" for n, (token, tag) in rows)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_gives_the_same_names(read, names, scheme):
    [document] = read(columns(tags=SCHEMES[scheme]))
    assert document.text == "Ada Lovelace met Tom Ann in New York City."
    assert names(document) == NAMES


def test_bare_tags_join_neighbours_of_one_type(read, names):
    [document] = read(columns(tags="PER PER O PER PER O LOC LOC LOC O"))
    assert names(document) == [("Ada Lovelace", "PER"), ("Tom Ann", "PER"), ("New York City", "LOC")]


@pytest.mark.parametrize(
    "content",
    [
        columns("{token} {tag}"),
        "-DOCSTART- -X- -X- O\n\n" + columns("{token} NNP B-NP {tag}"),
        "-DOCSTART- -X- O\n" + columns("{token} -X- _ {tag}"),
        "# sent_id = 1\n" + columns("{number}\t{token}\t{tag}\t-\t-"),
        "Token\tTag\n" + columns() + "\t\n\n\n",
        columns().replace("\n", "\r\n").encode("utf-16"),
        columns().encode("utf-8-sig"),
        gzip.compress(columns().encode(), mtime=0),
        columns("{token}|NNP|{tag}", SCHEMES["IOB1"]).replace("\n", " "),
    ],
    ids="spaces conll-2003 label-studio numbered header utf-16 marked gzip wikiner".split(),
)
def test_layouts(read, names, content):
    assert list(map(names, read(content))) == [NAMES]


def test_a_hash_can_be_a_word_and_a_label_can_have_hyphens(read, names):
    [document] = read("# a comment\n#\tO\n1\tO\nDune\tB-creative-work\n")
    assert (document.text, names(document)) == ("# 1 Dune", [("Dune", "creative-work")])


def test_a_wikiner_word_can_hold_a_bar(read, names):
    assert names(*read("AC|DC|NNP|I-ORG played|VBD|O\n")) == [("AC|DC", "ORG")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (columns() + "stray\n", "labelled.txt, line 11: not a token with its tag"),
        ("a|DT|O b|NN|O c|NN|O d|O\n", "labelled.txt, line 1: 'd|O' is not word|POS|tag"),
        ("Ada,B-PER\nmet,O\n", "with a tab or space between"),
        ("Just a few lines of prose here.\nNothing in them is labelled.\n", "labelled.txt"),
        ("Ada met Tom here.\nThen they went home.\n", "labelled.txt"),
        (" \n", "labelled.txt: is empty"),
    ],
)
def test_what_is_no_tagged_text_is_refused(read, content, message):
    with pytest.raises(InputError) as error:
        read(content)
    assert message in str(error.value)
