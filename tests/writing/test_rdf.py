import gzip
from collections import defaultdict
from decimal import Decimal
from itertools import product
from pathlib import Path

import pyoxigraph
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace
from rdflib import RDF, RDFS, Dataset, Graph, Literal, Namespace, URIRef

from thingraph import Document, Entity, Relation, ThingraphError
from thingraph.ontology.predicates import NOUN, PREDICATES
from thingraph.ontology.types import TYPES, VALUE_TYPES
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.writing.formats import FORMATS, dumps
from thingraph.writing.namespaces import PREFIXES

# rdflib's parsers call its own deprecated classes.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

SYNTAXES = ["turtle", "nquads", "json-ld"]
SCHEMA, TG, USER, XSD = (Namespace(PREFIXES[prefix]) for prefix in ("schema", "tg", "user", "xsd"))
RELEASE = Path(__file__).parents[3] / "shared/data/schemaorg/schemaorg-current-https.ttl.gz"
CATEGORY_OF = dict(zip(TYPES, Vocabulary(TYPES, PREDICATES).categories, strict=True))


def read(documents, syntax="turtle", **options):
    graph = Graph()
    for *triple, _ in Dataset().parse(data=dumps(documents, syntax, **options), format=syntax).quads():
        graph.add(tuple(triple))
    return graph


def ask(graph, query):
    return {tuple(each.toPython() for each in row) for row in graph.query(query, initNs=PREFIXES)}


def fact(subject_type, predicate, object_type, value=None, category=None):
    subject = Entity("s", "S", subject_type, category or CATEGORY_OF[subject_type], ())
    target = Entity("o", "O", object_type, CATEGORY_OF[object_type], (), value)
    name = f"{subject_type} {predicate} {object_type}"
    return Document(name, "", (subject, target), (Relation("s", predicate, "o", 1.0, ()),))


def about_subject(document, **options):
    graph = read(document, **options)
    return set(graph.predicate_objects(graph.value(None, SCHEMA.name, Literal("S"))))


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_plain_query_finds_the_facts_that_still_hold(curie, syntax):
    graph = read(curie, syntax)
    query = 'SELECT ?n { [schema:name "Marie Curie"] schema:birthPlace [a schema:Place; schema:name ?n] }'
    assert ask(graph, query) == {("Warsaw",)}
    assert [each.datatype for each in graph.objects(None, SCHEMA.birthDate)] == [XSD.gYear]
    assert (None, SCHEMA.worksFor, None) not in graph
    assert ask(graph, "SELECT ?p { [] tg:past true; rdf:predicate ?p }") == {(str(SCHEMA.worksFor),)}


def test_a_fact_keeps_its_score_document_and_evidence(curie):
    query = """SELECT ?score ?id ?file ?page ?quote ?start ?end {
        [] rdf:predicate schema:birthPlace; itsrdf:taConfidence ?score;
           prov:hadPrimarySource [dcterms:identifier ?id; tg:file ?file; tg:page ?page];
           prov:wasDerivedFrom [prov:value ?quote; nif:beginIndex ?start; nif:endIndex ?end] }"""
    assert ask(read(curie), query) == {(Decimal("0.98"), "curie", "lives.pdf", 2, curie.text[2:41], 2, 41)}


@given(st.text(st.characters() | st.sampled_from("\"'<>\\.#/: %\r\n\u2028"), min_size=1, max_size=12))
@example('" . <a> <b> "\\u0041\\')
@example("a.")
def test_every_syntax_holds_the_same_triples_whatever_the_text(made_of, words):
    turtle, nquads, json_ld = (set(read(made_of(words), syntax)) for syntax in SYNTAXES)
    assert turtle == nquads == json_ld
    assert {name for _, predicate, name in turtle if predicate == SCHEMA.name} == {Literal(words)}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_strict_parser_agrees_and_only_nquads_names_graphs(curie, made_of, syntax):
    documents = [curie, made_of("a b/c")]
    kind = pyoxigraph.RdfFormat.from_media_type(FORMATS[syntax].media_type)
    quads = list(pyoxigraph.parse(dumps(documents, syntax), kind))
    assert len(quads) == len(read(documents))
    assert len({quad.graph_name for quad in quads}) == (2 if syntax == "nquads" else 1)
    assert len(read([], syntax)) == 0


def test_the_nodes_of_two_runs_do_not_collide(curie):
    other = replace(curie, text=curie.text + " ")
    assert not set(read(curie).subjects()) & set(read(other).subjects())


@pytest.mark.parametrize(("value", "datatype"), [("1867-11", XSD.gYearMonth), ("1867-11-07", XSD.date)])
def test_a_date_is_typed_as_precisely_as_the_text(value, datatype):
    expected = SCHEMA.birthDate, Literal(value, datatype=datatype)
    assert expected in about_subject(fact("Person", "birthDate", "Date", value))


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (fact("Person", "birthDate", "Date"), (TG.birthDate, Literal("O"))),
        (fact("Person", "jobTitle", "Occupation"), (SCHEMA.jobTitle, Literal("O"))),
        (fact("Movie", "award", "Intangible"), (SCHEMA.award, Literal("O"))),
        (fact("City", "birthDate", "Date"), (USER.birthDate, Literal("O"))),
        (fact("Date", "causes", "Occupation"), (TG.causes, Literal("O"))),
        (fact("CreativeWork", "director", "Person"), (RDF.type, SCHEMA.Movie)),
        (fact("Airline", "flies to", "City", category="Organization"), (RDF.type, SCHEMA.Airline)),
        (fact("Time", "causes", "Event", category="Intangible"), (RDF.type, USER.Time)),
        (fact("my gene", "causes", "Event", category="Other"), (RDF.type, USER["my%20gene"])),
    ],
    ids=lambda each: getattr(each, "id", ""),
)
def test_each_term_is_in_its_namespace(document, expected):
    assert expected in about_subject(document)


def test_a_series_does_not_become_a_movie():
    assert (RDF.type, SCHEMA.Movie) not in about_subject(fact("TVSeries", "director", "Person"))


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_the_user_chooses_the_namespace_of_their_terms(syntax):
    document, mine = fact("Part", "madeOn", "Date", category="Product"), "https://example.org/ns#"
    expected = {(RDF.type, URIRef(f"{mine}Part")), (URIRef(f"{mine}madeOn"), Literal("O"))}
    assert expected <= about_subject(document, syntax=syntax, namespace=mine)
    for bad in ("my terms/", "https://example.org/ns"):
        with pytest.raises(ThingraphError, match="namespace"):
            dumps(document, syntax, namespace=bad)


def parse(text, syntax):
    """By predicate and subject, the objects. rdflib is too slow for this many."""
    index = defaultdict(lambda: defaultdict(set))
    for quad in pyoxigraph.parse(text, syntax):
        index[quad.predicate.value][quad.subject.value].add(quad.object)
    return index


@pytest.mark.skipif(not RELEASE.exists(), reason="needs Schema.org's release in ../shared")
def test_every_fact_that_the_model_can_state_is_within_its_domain_and_range():
    definitions = gzip.decompress(RELEASE.read_bytes()).replace(b"https://schema.org/", b"http://schema.org/")
    release = parse(definitions, pyoxigraph.RdfFormat.TURTLE)

    def types(roles):
        return [
            name
            for name, category in CATEGORY_OF.items()
            if (name if name in VALUE_TYPES else category) in roles
        ]

    rows = [row for row in PREDICATES if NOUN not in row.subjects]
    documents = [
        fact(subject, row.name, target, "1867" if target == "Date" else None)
        for row in rows
        for subject, target in product(types(row.subjects), types(row.objects))
    ]
    graph = parse(dumps(documents, "turtle"), pyoxigraph.RdfFormat.TURTLE)

    def above(classes):
        parents = {parent for each in classes for parent in release[str(RDFS.subClassOf)][each.value]}
        return classes | above(parents) if parents else classes

    def classes_of(end):
        if isinstance(end, pyoxigraph.Literal):
            return {pyoxigraph.NamedNode(SCHEMA["Text" if end.datatype.value == str(XSD.string) else "Date"])}
        return above(graph[str(RDF.type)][end.value])

    used = {name for name in graph if name.startswith(SCHEMA)}
    assert used == {str(SCHEMA[row.name]) for row in rows} | {str(SCHEMA.name)}
    for each in set().union(*graph[str(RDF.type)].values()):
        assert each.value in release[str(RDF.type)] or not each.value.startswith(SCHEMA)
    for name in used:
        for subject, [target] in graph[name].items():
            assert classes_of(pyoxigraph.NamedNode(subject)) & release[str(SCHEMA.domainIncludes)][name], name
            assert classes_of(target) & release[str(SCHEMA.rangeIncludes)][name], name
