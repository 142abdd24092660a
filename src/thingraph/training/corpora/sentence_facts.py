"""The sets that label relations sentence by sentence: SemEval-2010 Task 8, KnowledgeNet and CORE."""

import json
from collections.abc import Container, Iterator
from pathlib import Path

from thingraph.annotations.semeval import read_semeval
from thingraph.annotations.tokens import join_tokens
from thingraph.document import Span
from thingraph.ontology.predicates import SEMEVAL_PREDICATES
from thingraph.reading.decoding import read_text
from thingraph.training.corpora.conventions import add_end, add_fact
from thingraph.training.examples import Coverage, Draft, Example

# Property: its predicates, whether it points the other way, and those of ours that it labels completely.
_KNOWLEDGENET = {
    "CEO": ("worksFor", True, ""),
    "CHILD_OF": ("parent", False, "parent"),
    "DATE_FOUNDED": ("foundingDate", False, "foundingDate"),
    "DATE_OF_BIRTH": ("birthDate", False, "birthDate"),
    "DATE_OF_DEATH": ("deathDate", False, "deathDate"),
    "EDUCATED_AT": ("alumniOf", False, "alumniOf"),
    "EMPLOYEE_OR_MEMBER_OF": ("worksFor|memberOf", False, "worksFor"),
    "FOUNDED_BY": ("founder", False, "founder"),
    "HEADQUARTERS": ("location", False, ""),
    "NATIONALITY": ("nationality", False, "nationality"),
    "PLACE_OF_BIRTH": ("birthPlace", False, "birthPlace"),
    "PLACE_OF_RESIDENCE": ("homeLocation|birthPlace|deathPlace|nationality", False, "homeLocation"),
    "POLITICAL_AFFILIATION": ("memberOf", False, ""),
    "SPOUSE": ("spouse", False, "spouse"),
    "SUBSIDIARY_OF": ("parentOrganization", False, "parentOrganization"),
}
_RELATIVE_PRONOUNS = frozenset("who whom whose which that where".split())

_CORE_OWNERSHIP = ("subsidiary_of", "acquired_by")
_CORE_UNRELATED = ("collaboration", "client_of", "competitor_of", "traded_on", "regulated_by")


def semeval(path: Path) -> Iterator[Example]:
    """Only one pair of each sentence was judged. Its other nouns are seldom related."""
    coverage = Coverage(recall=dict.fromkeys(SEMEVAL_PREDICATES.values(), 0.5))
    for pair in read_semeval(read_text(path), str(path)):
        draft = Draft(pair.text)
        for span in (pair.first, pair.second):
            draft.mention(span, span, "nominal")
        relation, _, roles = (pair.label or "").partition("(")
        if roles:
            subject, target = (
                (pair.first, pair.second) if roles.startswith("e1") else (pair.second, pair.first)
            )
            draft.fact(subject, SEMEVAL_PREDICATES[relation], target)
        yield draft.example(coverage, pair)


def knowledgenet(path: Path, folds: Container[int] = (1, 2, 3)) -> Iterator[Example]:
    for record in map(json.loads, read_text(path).strip().split("\n")):
        if record["fold"] not in folds:
            continue
        draft = Draft(record["text"])
        for fact in record["facts"]:
            predicate, is_reversed, _ = _KNOWLEDGENET[fact["property"]]
            ends = [Span(fact[f"{end}Start"], fact[f"{end}End"]) for end in ("subject", "object")]
            if _RELATIVE_PRONOUNS.isdisjoint(map(draft.text_of, ends)):
                add_fact(draft, ends[is_reversed], predicate, ends[not is_reversed])
        complete = [_KNOWLEDGENET[name][2] for name in record["exhaustivelyAnnotatedProperties"]]
        yield draft.example(Coverage(recall=dict.fromkeys(filter(None, complete), 0.9)))


def core(path: Path) -> Iterator[Example]:
    """Only ownership is taught. The other relations between companies are just its negatives."""
    coverage = Coverage(recall={"parentOrganization": 0.9}, labelled_pairs_only=True)
    for record in json.loads(read_text(path)):
        text, spans = join_tokens(record["context"])
        draft = Draft(text)
        ends = [
            Span(spans[record[f"{end}_start"]].start, spans[record[f"{end}_end"]].end) for end in ("e1", "e2")
        ]
        if record["relation"] in _CORE_OWNERSHIP:
            add_fact(
                draft,
                ends[record["invert_relation"]],
                "parentOrganization",
                ends[1 - record["invert_relation"]],
            )
        elif record["relation"] in _CORE_UNRELATED:
            for end in ends:
                add_end(draft, end, end, ("Organization",))
        else:
            continue
        yield draft.example(coverage)
