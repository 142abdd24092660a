"""The sets that are labelled with Wikidata's properties: DocRED, Re-DocRED and FewRel."""

import json
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from thingraph.annotations.tokens import join_tokens
from thingraph.document import Span
from thingraph.extraction.dates import MONTHS, iso_date
from thingraph.extraction.mentions import DATE, NAME
from thingraph.ontology.countries import COUNTRY_OF_ADJECTIVE, COUNTRY_OF_NAME
from thingraph.reading.decoding import read_text
from thingraph.training.corpora.conventions import (
    SCHEMA_PREDICATES,
    UNRELATED_NOUNS,
    add_end,
    add_fact,
    is_group_word,
    without_honorific,
)
from thingraph.training.examples import Coverage, Draft, Example

# A property with a minus sign points the other way. Of a property's predicates, the subject's type picks one.
_PROPERTIES = {
    "birthPlace": "P19", "deathPlace": "P20", "birthDate": "P569", "deathDate": "P570", "nationality": "P27",
    "homeLocation": "P551", "spouse": "P26", "sibling": "P3373", "parent": "P22 P25 -P40", "alumniOf": "P69",
    "worksFor": "P108", "memberOf": "P463 P102 P54", "founder": "P112", "foundingDate": "P571",
    "parentOrganization": "P749 -P355", "containedInPlace": "P131 P17 -P150",
    "location": "P159 P276 P131 P17",
    "author": "P50", "director": "P57", "actor": "P161", "byArtist": "P175", "composer": "P86",
    "producer": "P162", "productionCompany": "P272", "publisher": "P123", "datePublished": "P577",
    "manufacturer": "P176", "award": "P166",
}  # fmt: skip
_DOCRED_TYPES = {
    "PER": "Person",
    "ORG": "Organization",
    "LOC": "Place",
    "MISC": "CreativeWork|Event|Product|Intangible|Thing",
}
_SELDOM_LABELLED = ("homeLocation", "location")

# FewRel's ends are often of another type than these properties' domains, or state the fact only by hint.
_UNRELIABLE_IN_FEWREL = frozenset(
    "P17 P131 P150 P276 P463 P740 P937 P127 P178 P800 P58 P6 P241 P1346".split()
)


def _predicates(wikidata_property: str) -> list[tuple[str, bool]]:
    return [
        (predicate, listed[0] == "-")
        for predicate, properties in _PROPERTIES.items()
        for listed in properties.split()
        if listed.lstrip("-") == wikidata_property
    ]


def _documents(path: Path, recall: float) -> Iterator[Example]:
    recalls = (
        dict.fromkeys(_PROPERTIES, recall) | dict.fromkeys(_SELDOM_LABELLED, recall / 2) | UNRELATED_NOUNS
    )
    coverage = Coverage(exact=(NAME, DATE), complete=(NAME, DATE), linked=(NAME,), recall=recalls)
    for record in json.loads(read_text(path)):
        text, spans = join_tokens(chain.from_iterable(record["sents"]))
        draft = Draft(text)
        sentence_starts = [0, *accumulate(map(len, record["sents"]))]
        for key, mentions in enumerate(record["vertexSet"]):
            for mention in mentions:
                start, end = (sentence_starts[mention["sent_id"]] + index for index in mention["pos"])
                _add_mention(draft, key, Span(spans[start].start, spans[end - 1].end), mentions[0]["type"])
        broad_types = dict(draft.types)
        for label in record["labels"]:
            _add_label(draft, label, broad_types, record["vertexSet"])
        yield draft.example(coverage)


def _add_mention(draft: Draft, key: int, span: Span, docred_type: str) -> None:
    text = draft.text_of(span)
    if docred_type == "NUM" or (docred_type != "PER" and is_group_word(text)):
        return
    if docred_type == "TIME":
        if iso_date(text) or (len(text.split()) == 2 and MONTHS.keys() & text.lower().split()):
            draft.mention(key, span, "date", "Date")
        else:
            draft.unsure.append(span)
    elif text.lower() in COUNTRY_OF_ADJECTIVE and docred_type == "LOC":
        draft.mention(key, span, "adjective", "Country")
    elif text.lower() in COUNTRY_OF_ADJECTIVE or text.islower():
        draft.unsure.append(span)
    else:
        is_country = docred_type == "LOC" and text.lower() in COUNTRY_OF_NAME and text != "Georgia"
        span = without_honorific(draft, span) if docred_type == "PER" else span
        draft.mention(key, span, "name", "Country" if is_country else _DOCRED_TYPES[docred_type])


def _add_label(draft: Draft, label: dict[str, Any], broad_types: dict[Any, str], entities: list[Any]) -> None:
    for name, is_reversed in _predicates(label["r"]):
        subject, target = (label["t"], label["h"]) if is_reversed else (label["h"], label["t"])
        predicate = SCHEMA_PREDICATES[name]
        fitting = [role for role in predicate.subjects if role in broad_types.get(subject, "").split("|")]
        if name == "location":
            # An American company need not be in America, and a work's country is not its place.
            is_adjective = entities[target][0]["name"].lower() in COUNTRY_OF_ADJECTIVE
            fitting = [] if is_adjective or (fitting == ["Event"] and label["r"] != "P276") else fitting
        if not fitting:
            continue
        draft.fact(subject, name, target)
        if predicate.subject_types and name != "composer":
            draft.types[subject] = "|".join(predicate.subject_types)
        elif name in ("author", "publisher", "manufacturer"):
            draft.types[subject] = fitting[0]
        elif name == "award" and target in draft.types:
            draft.types[target] = "Intangible"


def docred(path: Path) -> Iterator[Example]:
    """Relabelling found about twice as many facts in documents like these."""
    return _documents(path, recall=0.5)


def redocred(path: Path) -> Iterator[Example]:
    return _documents(path, recall=1.0)


def fewrel(path: Path) -> Iterator[Example]:
    """Reads both of its forms. Every sentence has one pair, and another property makes it a negative."""
    labelled = Coverage(recall=dict.fromkeys(_PROPERTIES, 0.7), labelled_pairs_only=True)
    for wikidata_property, tokens, ends in _fewrel_records(path):
        text, spans = join_tokens(tokens)
        draft = Draft(text)
        head, tail = (Span(spans[first].start, spans[last].end) for first, last in ends)
        if wikidata_property in _UNRELIABLE_IN_FEWREL:
            yield draft.example(Coverage())
            continue
        for predicate, is_reversed in _predicates(wikidata_property):
            add_fact(draft, tail if is_reversed else head, predicate, head if is_reversed else tail)
        if not draft.types and not any(draft.text_of(end).islower() for end in (head, tail)):
            add_end(draft, head, head, ())
            add_end(draft, tail, tail, ())
        yield draft.example(labelled)


def _fewrel_records(path: Path) -> Iterator[tuple[str, list[str], list[tuple[int, int]]]]:
    if ".jsonl" in path.suffixes:
        names = json.loads(read_text(path.with_name("pid2name.json")))
        properties = {name: key for key, (name, _) in names.items()}
        for record in map(json.loads, read_text(path).strip().split("\n")):
            ends = [(record[end]["pos"][0], record[end]["pos"][1] - 1) for end in "ht"]
            yield properties[record["relation"]], record["token"], ends
    else:
        for key, records in json.loads(read_text(path)).items():
            for record in records:
                yield key, record["tokens"], [(record[end][2][0][0], record[end][2][0][-1]) for end in "ht"]
