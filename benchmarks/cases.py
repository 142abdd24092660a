"""Checks the model-labelled development cases, and prints those that fail.

python benchmarks/cases.py [MODEL]
"""

import json
import sys
from collections import Counter
from pathlib import Path

import thingraph

SYMMETRIC = ("spouse", "sibling")


def relations(document, subject, predicates, target):
    """Names match by a part. `predicates` has bars between alternatives, and * is any, either way round."""
    for first, relation, second in document.facts():
        is_either_way = predicates == "*" or relation.predicate in SYMMETRIC
        orders = [(first, second), (second, first)][: 1 + is_either_way]
        if predicates == "*" or relation.predicate in predicates.split("|"):
            matches = (
                subject.lower() in a.name.lower() and target.lower() in b.name.lower() for a, b in orders
            )
            if any(matches):
                yield relation


def faults(case, document):
    # The values of `past` that the matching relations may have.
    wanted = {
        "must": ({True}, {False}, {True, False}),
        "never": (set(),),
        "past": ({True},),
        "current": ({False},),
    }
    for key, allowed in wanted.items():
        for triple in case.get(key, ()):
            if {each.past for each in relations(document, *triple)} not in allowed:
                yield key, *triple
    for name, field, values in case.get("things", ()):
        if not any(
            name in each.name and getattr(each, field) in values.split("|") for each in document.entities
        ):
            yield name, field, values


if __name__ == "__main__":
    lines = Path(__file__).with_suffix(".jsonl").read_text("utf-8").strip().split("\n")
    cases, passed = list(map(json.loads, lines)), Counter()
    documents = thingraph.load(*sys.argv[1:]).extract_many(case["text"] for case in cases)
    for case, document in zip(cases, documents, strict=True):
        if found := list(faults(case, document)):
            print(repr(case["text"]), *found)
        passed[case["kind"]] += not found
    for kind, count in Counter(case["kind"] for case in cases).items():
        print(f"{kind}: {passed[kind]} of {count}")
    print(f"all: {passed.total()} of {len(cases)}")
