import asyncio
import pickle
import sys

import pytest

from thingraph import Document
from thingraph.integrations.frames import to_networkx, to_pandas

TEXT = "Marie Curie was born in Warsaw in 1867."


@pytest.fixture(scope="module")
def document(extractor):
    return extractor.extract(TEXT)


@pytest.fixture(scope="module")
def nlp():
    pipeline = pytest.importorskip("spacy").blank("en")
    pipeline.add_pipe("thingraph")
    return pipeline


@pytest.fixture
def transform(extractor):
    module = pytest.importorskip("thingraph.integrations.langchain")
    source = module.Source(TEXT, metadata={"source": "lives.txt"})

    def run(**options):
        transformer = module.GraphTransformer(extractor, **options)
        [graph] = transformer.convert_to_graph_documents([source])
        assert asyncio.run(transformer.aconvert_to_graph_documents([source])) == [graph]
        assert asyncio.run(transformer.aprocess_response(source)) == graph
        assert graph.source == source
        return graph

    return run


def edges(graph):
    return {(each.source.id, each.type, each.target.id, each.target.type) for each in graph.relationships}


def test_networkx_has_an_edge_for_each_fact(document):
    graph = document.to_networkx()
    assert graph.nodes["e2"]["name"] == "Warsaw"
    assert graph.edges["e1", "e2", "birthPlace"]["evidence"] == TEXT
    assert len(to_networkx(iter([document, document])).edges) == 2 * len(document.relations)


def test_a_data_frame_has_a_row_for_each_fact(document):
    facts = document.to_pandas().set_index("predicate")
    assert (facts.object["birthPlace"], facts.value["birthDate"]) == ("Warsaw", "1867")
    assert len(to_pandas([document, document]).query("score > 0 and not past")) == 2 * len(facts)
    assert Document("blank", "", (), ()).to_pandas().query("score > 0 and not past").subject.empty


def test_a_missing_library_names_its_extra(document, monkeypatch):
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[networkx\]"'):
        document.to_networkx()


def test_a_notebook_shows_labelled_words_as_text(extractor):
    html = extractor.label("Marie Curie <b>")._repr_html_()
    assert "Person" in html
    assert "&lt;" in html


def test_spacy_gets_the_graph_and_its_names(nlp, document):
    doc = nlp(TEXT)
    assert doc._.graph == document
    assert [(span.text, span.kb_id_) for span in doc.ents][:2] == [("Marie Curie", "e1"), ("Warsaw", "e2")]
    assert doc.spans["thingraph"][0].label_ == "Person"
    assert nlp.make_doc("").from_bytes(doc.to_bytes())._.graph == document


def test_spacy_pipes_in_order_with_a_blank_text(nlp, document):
    docs = list(nlp.pipe(["", TEXT]))
    assert [doc._.graph.relations for doc in docs] == [(), document.relations]


def test_spacy_keeps_the_names_of_an_earlier_component(nlp):
    doc = nlp.make_doc(TEXT)
    doc.ents = [doc.char_span(0, 5, "GIVEN")]
    assert [span.label_ for span in nlp(doc).ents] == ["GIVEN"]


def test_a_spacy_pipeline_can_be_saved_and_sent_to_a_worker(nlp, document, tmp_path):
    nlp.to_disk(tmp_path)
    assert pytest.importorskip("spacy").load(tmp_path)(TEXT)._.graph == document
    assert pickle.loads(pickle.dumps(nlp.get_pipe("thingraph")))(nlp.make_doc(TEXT))._.graph == document


def test_langchain_gets_graph_documents(transform):
    graph = transform()
    assert edges(graph) == {
        ("Marie Curie", "BIRTH_PLACE", "Warsaw", "Place"),
        ("Marie Curie", "BIRTH_DATE", "1867", "Date"),
    }
    assert graph.relationships[0].properties["evidence"] == TEXT


@pytest.mark.parametrize(
    "options",
    [
        {"allowed_nodes": ["person", "Place"]},
        {"allowed_relationships": ["BIRTH_PLACE"]},
        {"allowed_relationships": [("Person", "birthPlace", "Place"), ("Place", "birthDate", "Date")]},
    ],
)
def test_langchain_keeps_only_what_is_allowed(transform, options):
    assert edges(transform(**options)) == {("Marie Curie", "BIRTH_PLACE", "Warsaw", "Place")}


def test_langchain_warns_of_a_term_that_the_model_lacks(transform):
    with pytest.warns(UserWarning, match="never finds LIKES"):
        assert not transform(allowed_relationships=["LIKES"]).relationships
