"""Turns a user's records into training examples, and works out the vocabulary that they need."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from thingraph.annotations.files import LabelledFile
from thingraph.annotations.records import UNTYPED, Record
from thingraph.annotations.synonyms import is_catch_all
from thingraph.arrays import Floats, Ints
from thingraph.document import Document, Entity, Span
from thingraph.errors import InputError
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.links import antecedent_candidates
from thingraph.extraction.mentions import ADJECTIVE, DATE, NAME, NOMINAL, PRONOUN, TITLE
from thingraph.extraction.network import DEPENDENCIES
from thingraph.extraction.windows import whole_passage
from thingraph.ontology.countries import COUNTRY_OF_ADJECTIVE
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.adapting.terms import extended_predicates, extended_types, spellings, surest_type
from thingraph.training.examples import Coverage, Example, is_named, kind_of
from thingraph.training.guesses import guess_mentions, with_guesses
from thingraph.training.targets import place_mentions

_BATCH_DOCUMENTS = 32
# A file that labels this share of the model's names of some category is taken to label them all.
_COMPLETE_SHARE = 0.7
_SURE_OF_TITLE = 0.5
# People miss a few facts, and a set of marked pairs says little of its other pairs.
_RECALL, _PAIR_RECALL = 0.98, 0.8


class Curriculum(NamedTuple):
    vocabulary: Vocabulary
    examples: list[Example]


def curriculum(files: Sequence[LabelledFile], base: Finder, symmetric: Collection[str]) -> Curriculum:
    known = base.vocabulary
    documents = [record.document for file in files for record in file.records]
    type_terms = spellings((e.type for each in documents for e in each.entities), known.types, are_types=True)
    labels = (relation.predicate for each in documents for relation in each.relations)
    terms = spellings(labels, known.predicate_index, are_types=False)
    if strangers := set(symmetric) - {label for label in terms if terms[label] not in known.predicate_index}:
        raise InputError(f"{min(strangers)} is to be symmetric, but is no new predicate of these files")
    documents = [_in_our_terms(each, type_terms, terms, known) for each in documents]

    scores = list(_type_scores(documents, base))
    guessed = ((e, own[e.id]) for d, own in zip(documents, scores, strict=True) for e in d.entities)
    types = extended_types(guessed, known)
    documents = [
        replace(document, entities=tuple(_typed(each, own[each.id], known) for each in document.entities))
        for document, own in zip(documents, scores, strict=True)
    ]
    predicates = extended_predicates(documents, types, known.predicates, [terms[each] for each in symmetric])
    vocabulary, remaining = Vocabulary(types, predicates), iter(documents)
    examples: list[Example] = []
    for file in files:
        records = [replace(record, document=next(remaining)) for record in file.records]
        examples += _examples(file._replace(records=records), terms, base)
    return Curriculum(vocabulary, examples)


def _in_our_terms(
    document: Document, types: Mapping[str, str], predicates: Mapping[str, str], known: Vocabulary
) -> Document:
    """Only a name has a type of the user's, and a common noun is related only to another."""

    def is_noun(entity: Entity) -> bool:
        if types[entity.type] == UNTYPED and all(each.text.islower() for each in entity.mentions):
            return not any(each.kind in ("date", "adjective") for each in entity.mentions)
        is_ours = types[entity.type] in known.type_index and types[entity.type] != "Occupation"
        return is_ours and all(each.kind in ("nominal", "pronoun") for each in entity.mentions)

    nouns = {entity.id for entity in document.entities if is_noun(entity)}
    mixed = [ends for each in document.relations if not (ends := {each.subject, each.object}) <= nouns]
    nouns.difference_update(*mixed)
    entities = []
    for entity in document.entities:
        name, mentions = types[entity.type], entity.mentions
        if entity.id in nouns:
            name, mentions = (
                UNTYPED,
                tuple(replace(m, kind="nominal") if m.kind == "name" else m for m in mentions),
            )
        elif is_catch_all(name) and all(m.text.lower() in COUNTRY_OF_ADJECTIVE for m in mentions):
            # CoNLL's convention files "French" here. Learning that would cost every nationality.
            name, mentions = "Country", tuple(replace(m, kind="adjective") for m in mentions)
        elif name != "Occupation" and not is_named(entity):
            renamed = ("nominal",) if name in known.type_index else ("nominal", "adjective", "date")
            mentions = tuple(replace(m, kind="name") if m.kind in renamed else m for m in mentions)
        entities.append(replace(entity, type=name, mentions=tuple(replace(m, score=1.0) for m in mentions)))
    relations = (replace(each, predicate=predicates[each.predicate]) for each in document.relations)
    words = tuple(
        replace(
            word,
            dependency=name if (name := (word.dependency or "").partition(":")[0]) in DEPENDENCIES else None,
        )
        for word in document.words or ()
    )
    return replace(document, entities=tuple(entities), relations=tuple(relations), words=words or None)


def _type_scores(documents: Sequence[Document], base: Finder) -> Iterator[dict[str, Floats]]:
    """The model's probability of each type for each labelled entity, as a mean over its names."""
    remaining = iter(documents)
    while group := list(islice(remaining, _BATCH_DOCUMENTS)):
        untyped = [replace(d, entities=tuple(replace(e, type="") for e in d.entities)) for d in group]
        batch = Batch([whole_passage(each.text, base.speller) for each in group])
        placed = place_mentions([Example(each, Coverage()) for each in untyped], batch, base.vocabulary)
        mentions, totals = (
            placed.mentions,
            np.zeros((len(placed.entities), len(base.vocabulary.types)), np.float32),
        )
        if (is_name := mentions.kind == NAME).any():
            words, candidates = base.read_words(batch), antecedent_candidates(batch, mentions)
            types = base.network.read_mentions(words, mentions.table(batch), *candidates).types
            np.add.at(totals, placed.entity[is_name], types[is_name])
        totals /= totals.sum(axis=1, keepdims=True).clip(min=1)
        for position, document in enumerate(group):
            yield {each.id: totals[placed.entity_numbers[position, each.id]] for each in document.entities}


def _typed(entity: Entity, scores: Floats, known: Vocabulary) -> Entity:
    """The model narrows a wide type, so that its names can be swapped for others of their kind."""
    kinds = {mention.kind for mention in entity.mentions}
    if (
        is_catch_all(entity.type)
        and (scores @ known.is_a)[known.type_index["CreativeWork"]] >= _SURE_OF_TITLE
    ):
        # A title that became "misc" could no longer have an author or a date.
        entity = replace(entity, type="CreativeWork")
    if entity.type not in known.type_index:
        return entity
    if "name" in kinds:
        return replace(
            entity, type=surest_type(scores, known, None if entity.type == UNTYPED else entity.type)
        )
    if "date" in kinds or "adjective" in kinds:
        return replace(entity, type="Date" if "date" in kinds else "Country")
    return replace(entity, type="") if entity.type == UNTYPED else entity


def _examples(file: LabelledFile, terms: Mapping[str, str], base: Finder) -> Iterator[Example]:
    """The model adds the mentions that the file leaves unlabelled, unless it labels all others like them."""
    entities = [entity for record in file.records for entity in record.document.entities]
    kinds = {kind_of(mention, entity) for entity in entities for mention in entity.mentions}
    referring = {kind_of(m, entity) for entity in entities if entity.mentions[1:] for m in entity.mentions}
    coverage = Coverage(
        exact=(NAME, DATE, TITLE, ADJECTIVE, PRONOUN),
        linked=tuple(referring & {NAME, NOMINAL, PRONOUN}),
        has_past=any(relation.past for record in file.records for relation in record.document.relations),
    )
    plain = [Example(record.document, coverage) for record in file.records]
    guesses = list(guess_mentions(base, plain))
    names = [list(_guessed_names(*each, base.vocabulary)) for each in zip(file.records, guesses, strict=True)]
    tally = Counter((category, is_labelled) for _, category, is_labelled in chain.from_iterable(names))
    complete = {
        category
        for category, _ in tally
        if tally[category, True] >= _COMPLETE_SHARE * (tally[category, True] + tally[category, False])
    }
    for record, example, rows, own_names in zip(file.records, plain, guesses, names, strict=True):
        is_partial = record.is_pair or bool(record.scopes)
        free = [(span, category) for span, category, is_labelled in own_names if not is_labelled]
        unsure = tuple(span for span, category in free if is_partial or category not in complete)
        rows = rows[(rows[:, 2] != NAME) | np.isin(rows[:, 0], [span.start for span in unsure])]
        labels = [each for scope in record.scopes for each in scope.predicates] or file.predicates
        recall = {terms[each]: _PAIR_RECALL if is_partial else _RECALL for each in labels if each in terms}
        yield Example(
            with_guesses(example, rows, base.vocabulary).document,
            replace(coverage, complete=(NAME,) if NAME in kinds else (), recall=recall),
            unsure,
            record.marked if record.marked and record.marked.first < record.marked.second else None,
        )


def _guessed_names(record: Record, guesses: Ints, vocabulary: Vocabulary) -> Iterator[tuple[Span, str, bool]]:
    """Each name that the model finds, with its category and whether a label touches it."""
    taken = {i for each in record.document.entities for m in each.mentions for i in range(m.start, m.end)}
    for start, end, kind, type_index, _ in guesses.tolist():
        if kind == NAME:
            yield Span(start, end), vocabulary.categories[type_index], not taken.isdisjoint(range(start, end))
