import json
import random
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thingraph import ThingraphError
from thingraph.store import Changes, Fact, Store

BORN = ("Person:Marie Curie|Curie", "birthPlace", "City:Warsaw")
BIRTHPLACES = "SELECT ?who ?where { [ schema:name ?who ; schema:birthPlace/schema:name ?where ] }"


def contents(store):
    return sorted(tuple(map(str, row.values())) for row in store.query("SELECT * { ?s ?p ?o }"))


def test_a_fact_in_two_documents_is_one_row_with_both_quotations(store, document):
    assert store.add([document("a", BORN), document("b", BORN)]) == Changes(added=2)
    assert store.query(BIRTHPLACES) == [{"who": "Marie Curie", "where": "Warsaw"}]
    quotation = "Marie Curie Curie birthPlace Warsaw"
    facts = [Fact("Marie Curie", "birthPlace", "Warsaw", False, 0.75, each, quotation) for each in "ab"]
    assert store.about("curie")[0].facts == store.about("Warsaw")[0].facts == facts


def test_a_past_fact_is_told_but_not_asserted(store, document):
    job = ("Person:Ann Reed", "worksFor", "Corporation:Acme")
    store.add([document("then", (*job, "past")), document("now", job)])
    store.remove("now")
    assert store.query("ASK { ?x schema:worksFor ?y }") == [{"answer": False}]
    assert [fact.past for fact in store.about("Acme")[0].facts] == [True]


def test_adding_an_id_again_replaces_its_document(store, document):
    moved = document("a", ("Person:Marie Curie", "birthPlace", "City:Paris"))
    assert store.add([document("a", BORN), moved, moved]) == Changes(added=1, replaced=1, unchanged=1)
    assert store.query(BIRTHPLACES) == [{"who": "Marie Curie", "where": "Paris"}]
    assert store.about("Warsaw") == store.about("Curie") == []


def test_removing_an_unknown_id_removes_nothing(store, document):
    store.add([document("a", BORN)])
    with pytest.raises(ThingraphError, match="no document with the id 'b'"):
        store.remove("a", "b")
    assert store.document_ids() == ["a"]
    store.remove("a")
    assert contents(store) == []


@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_as_a_fresh_store_of_the_same_documents(tmp_path, store, document, seed):
    choose = random.Random(seed)
    people = ["Person:Ann Reed|Reed", "Person:ANN REED", "Person:Reed", "Person:Tom Cole|Tom"]
    targets = [("homeLocation", each) for each in ("Country:UK", "Place:Britain", "City:Leeds", "Place:town")]
    targets += [("birthDate", "Date:1950"), ("worksFor", "Corporation:Acme Ltd"), ("spouse", people[3])]
    held = {}
    for _ in range(40):
        name = choose.choice("abcde")
        if name in held and choose.random() < 0.3:
            store.remove(held.pop(name).id)
            continue
        facts = [
            (choose.choice(people), *target, *["past"] * (choose.random() < 0.3))
            for target in choose.sample(targets, 3)
        ]
        held[name] = document(name, *facts)
        store.add([held[name]])
    with Store(tmp_path / "fresh", write=True) as fresh:
        fresh.add(held.values())
        assert contents(store) == contents(fresh)


def test_any_text_stays_text(store, document):
    @settings(max_examples=30)
    @given(
        st.lists(st.sampled_from([*"\"'\\<>{}#.\n\r\0é😀", "\\u0022", "} ; DROP ALL", "=SUM(1)"])).map(
            "".join
        )
    )
    def check(text):
        name = f"Acme {text}"
        for founded in ("Date:1900", "Date:1901"):
            store.add([document(text, (f"Corporation:{name}", "foundingDate", founded))])
        assert store.query("SELECT ?name { ?x schema:name ?name }") == [{"name": name}]
        assert store.about(name)[0].documents == [text]
        store.remove(text)
        assert contents(store) == []

    check()


def test_documents_before_a_failure_are_kept(store, document):
    def documents():
        yield document("a", BORN)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.add(documents())
    assert store.document_ids() == ["a"]


WRITER = """
import msgspec, sys, thingraph.store
documents = msgspec.json.decode(open(sys.argv[2]).read(), type=list[thingraph.Document])
def announced():
    for position, document in enumerate(documents):
        if position == len(documents) - 100:
            print(flush=True)
        yield document
thingraph.store.Store(sys.argv[1], write=True).add(announced())
"""


def test_a_killed_run_leaves_whole_documents_and_the_next_finishes(tmp_path, document):
    documents = [
        document(str(n), *((f"Person:Ann Reed{n}x{k}", "birthPlace", "City:Leeds") for k in range(10)))
        for n in range(900)
    ]
    (tmp_path / "documents").write_bytes(msgspec.json.encode(documents))
    command = [sys.executable, "-c", WRITER, tmp_path / "store", tmp_path / "documents"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        writer.kill()

    def count(store, pattern):
        return store.query(f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}")[0]["n"]

    patterns = ["?s schema:birthPlace ?o", "?s a rdf:Statement", "?s prov:value ?o"]
    with Store(tmp_path / "store") as store:
        kept = len(store.document_ids())
        assert kept > 0
        assert [count(store, pattern) for pattern in patterns] == [10 * kept] * 3
    with Store(tmp_path / "store", write=True) as store:
        assert store.add(documents) == Changes(added=900 - kept, unchanged=kept)
        assert [count(store, pattern) for pattern in patterns] == [9000] * 3


def test_readers_share_a_store_and_cannot_change_it(tmp_path, store, document):
    store.add([document("a", BORN)])
    store.close()
    with Store(tmp_path / "store") as first, Store(tmp_path / "store") as second:
        assert "a" in first and "a" in second
        with pytest.raises(ThingraphError, match="write=True"):
            first.remove("a")


def test_a_store_that_is_being_written_is_not_read(tmp_path, store):
    with pytest.raises(ThingraphError, match="being written"):
        Store(tmp_path / "store")


def test_another_format_version_is_refused(tmp_path, store):
    (tmp_path / "store" / "store.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ThingraphError, match="format version 99"):
        Store(tmp_path / "store", write=True)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ThingraphError, match="holds other files"):
        Store(tmp_path, write=True)
    with pytest.raises(ThingraphError, match="no store is there"):
        Store(tmp_path / "absent")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
