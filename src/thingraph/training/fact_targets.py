"""The pairs of a training batch, and what the labels say of them.

Facts are labelled between entities, and scored between mentions. So the pairs of two entities form a bag, of
which one must state a labelled fact and none any other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from thingraph.arrays import Flags, Floats, Ints
from thingraph.extraction.mentions import NOMINAL, PRONOUN
from thingraph.extraction.pairs import Pairs, near_first, nearby_pairs
from thingraph.ontology.predicates import NOUN, SEMEVAL_LABELS
from thingraph.ontology.vocabulary import NOUN_ROLE, ROLES, Vocabulary
from thingraph.training.examples import Example
from thingraph.training.targets import PlacedMentions


class FactTargets(NamedTuple):
    # [pairs, predicates]: those that extraction would read for such a pair.
    usable: Flags
    is_noun_pair: Flags
    # [pairs, 2]: the bag in each direction.
    bags: Ints
    # [bags, predicates]: the chance that a true fact would have been labelled; 0 where it was.
    recall: Floats
    # For each labelled fact: its bag, the predicates that it may be, and 1 if past, 0 if not, -1 if unknown.
    fact_bags: Ints
    fact_predicates: Flags
    fact_past: Floats
    # [pairs, SemEval's labels]
    marked: Flags


def fact_targets(
    examples: Sequence[Example], placed: PlacedMentions, vocabulary: Vocabulary
) -> tuple[Pairs, FactTargets]:
    mentions, predicates = placed.mentions, vocabulary.predicates
    is_typed = ~np.all(placed.types, axis=1) & placed.is_labelled
    is_noun = (mentions.kind == NOMINAL) & ~placed.is_named & ~(is_typed & _is_in_fact(examples, placed))
    marked = _marked_pairs(examples, placed)
    pairs = _pairs(placed, is_noun, marked, vocabulary)

    is_noun_pair = is_noun[pairs.left]
    is_local = np.array([predicate.local for predicate in predicates])
    joins_nouns = np.array([NOUN in predicate.subjects for predicate in predicates])
    joins_names = np.array([predicate.subjects != (NOUN,) for predicate in predicates])
    usable = np.where(is_noun_pair[:, None], joins_nouns, joins_names) & (
        (np.arange(len(pairs.left)) < pairs.near)[:, None] | ~is_local
    )

    entity_count = len(placed.entities)
    left, right = placed.entity[pairs.left], placed.entity[pairs.right]
    keys = np.stack([left * entity_count + right, right * entity_count + left], axis=1)
    bag_keys, bags = np.unique(keys, return_inverse=True)
    bags = bags.reshape(-1, 2)

    positions = mentions.passage[pairs.left]
    recalls = np.array(
        [[each.coverage.recall.get(p.name, 0) for p in predicates] for each in examples], np.float32
    )
    labelled_only = np.array([example.coverage.labelled_pairs_only for example in examples])[mentions.passage]
    # Nobody labelled the facts of a pronoun that refers to nothing named.
    is_judged = placed.is_labelled | ~(labelled_only | ((mentions.kind == PRONOUN) & ~placed.is_named))
    recall = np.zeros((len(bag_keys), len(predicates)), np.float32)
    judged = is_judged[pairs.left] & is_judged[pairs.right]
    recall[bags[judged]] = recalls[positions[judged], None]

    marked_labels = np.ones((len(pairs.left), len(SEMEVAL_LABELS)), bool)
    pair_numbers = np.flatnonzero(
        np.isin(pairs.left * len(is_noun) + pairs.right, marked[:, 0] * len(is_noun) + marked[:, 1])
    )
    marked_labels[pair_numbers] = marked[
        np.searchsorted(marked[:, 0], pairs.left[pair_numbers]), 2:
    ] == np.arange(len(SEMEVAL_LABELS))
    recall[bags[pair_numbers]] = joins_nouns

    is_usable = np.zeros(recall.shape, bool)
    # Near pairs allow the most, so they are written last.
    is_usable[bags[::-1]] = usable[::-1, None]
    fact_bags, fact_predicates, fact_past = _facts(examples, placed, bag_keys, vocabulary)
    np.multiply.at(recall, fact_bags, ~fact_predicates)
    reachable = np.any(fact_predicates & is_usable[fact_bags], axis=1)
    facts = fact_bags[reachable], fact_predicates[reachable], fact_past[reachable]
    return pairs, FactTargets(usable, is_noun_pair, bags, recall, *facts, marked_labels)


def _is_in_fact(examples: Sequence[Example], placed: PlacedMentions) -> Flags:
    ends = [
        placed.entity_numbers[position, end]
        for position, example in enumerate(examples)
        for relation in example.document.relations
        for end in (relation.subject, relation.object)
    ]
    return np.isin(placed.entity, ends)


def _marked_pairs(examples: Sequence[Example], placed: PlacedMentions) -> Ints:
    """A row for each SemEval pair: its two mentions and its label."""
    labelled = np.flatnonzero(placed.is_labelled)
    edges = np.searchsorted(placed.mentions.passage[labelled], np.arange(len(examples) + 1))
    rows = [
        (*labelled[edges[position] : edges[position + 1]], SEMEVAL_LABELS.index(example.marked.label))
        for position, example in enumerate(examples)
        if example.marked and example.marked.label and edges[position + 1] - edges[position] == 2
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def _pairs(placed: PlacedMentions, is_noun: Flags, marked: Ints, vocabulary: Vocabulary) -> Pairs:
    """The pairs that extraction would score for any type that the labels allow, and the marked ones."""
    mentions, count = placed.mentions, len(is_noun)
    has_no_role = (
        (mentions.kind == PRONOUN) & ~placed.is_named & placed.is_labelled & np.all(placed.types, axis=1)
    )
    nearby_left, nearby_right = nearby_pairs(mentions, ~is_noun & ~has_no_role, is_noun)
    marked_keys = marked[:, 0] * count + marked[:, 1]
    keys = np.union1d(nearby_left * count + nearby_right, marked_keys)
    left, right = np.divmod(keys, max(count, 1))
    is_near = (mentions.sentence[left] == mentions.sentence[right]) | np.isin(keys, marked_keys)
    roles = placed.types @ (vocabulary.roles[:, None] == np.arange(len(ROLES)))
    roles[is_noun] = np.arange(len(ROLES)) == NOUN_ROLE
    partners = roles @ vocabulary.can_relate
    fits = np.any(partners[is_near.astype(np.int64), left] & roles[right], axis=1)
    # A stray pronoun would pair with everything, and teach little.
    is_stray = (mentions.kind == PRONOUN) & ~placed.is_named
    keep = (
        fits & (placed.entity[left] != placed.entity[right]) & (is_near | ~(is_stray[left] | is_stray[right]))
    )
    return near_first(left, right, is_near, keep)


def _facts(
    examples: Sequence[Example], placed: PlacedMentions, bag_keys: Ints, vocabulary: Vocabulary
) -> tuple[Ints, Flags, Floats]:
    keys, alternatives, past = [], [], []
    for position, example in enumerate(examples):
        for relation in example.document.relations:
            indices = [vocabulary.predicate_index[name] for name in relation.predicate.split("|")]
            predicate = vocabulary.predicates[indices[0]]
            ends = [placed.entity_numbers[position, end] for end in (relation.subject, relation.object)]
            for subject, target in (ends, ends[::-1]) if predicate.symmetric else (ends,):
                keys.append(subject * len(placed.entities) + target)
                alternatives.append(indices)
                past.append(relation.past if example.coverage.has_past and predicate.can_end else -1)
    predicates = np.zeros((len(keys), len(vocabulary.predicates)), bool)
    for row, indices in zip(predicates, alternatives, strict=True):
        row[indices] = True
    paired = np.isin(keys, bag_keys)
    return np.searchsorted(bag_keys, keys)[paired], predicates[paired], np.array(past, np.float32)[paired]
