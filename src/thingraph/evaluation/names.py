"""Scores names by their exact span, once with their category and once with their type."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from thingraph.annotations.records import UNTYPED, Record
from thingraph.annotations.synonyms import label_categories, type_synonyms
from thingraph.document import Document, Entity, Mention
from thingraph.evaluation.confusion import NOTHING
from thingraph.evaluation.sections import Section
from thingraph.ontology.schema import folded
from thingraph.ontology.vocabulary import Vocabulary

Compared = Sequence[tuple[Record, Document]]


def own_term(label: str, terms: Iterable[str]) -> str | None:
    """The term that a label spells, in any letter case."""
    spelled = [term for term in terms if folded(term) == folded(label)]
    return label if label in spelled else next(iter(spelled), None)


def model_types(label: str, vocabulary: Vocabulary) -> list[str]:
    """The types of the model that a label allows."""
    return list(filter(None, (own_term(label, vocabulary.types) or type_synonyms(label) or "").split("|")))


def model_categories(label: str, vocabulary: Vocabulary) -> list[str]:
    known = (vocabulary.categories[vocabulary.type_index[name]] for name in model_types(label, vocabulary))
    return list(dict.fromkeys(known)) or label_categories(label)


def score_names(compared: Compared, vocabulary: Vocabulary, section: Section) -> None:
    def is_judged(entity: Entity, mention: Mention) -> bool:
        return mention.kind == "name"

    classes = {label: model_categories(label, vocabulary) for label in _labels(compared, is_judged)}
    known = {label: categories for label, categories in classes.items() if categories}
    _score(compared, known, is_judged, lambda entity: [entity.category], section)


def score_types(compared: Compared, vocabulary: Vocabulary, section: Section) -> None:
    def is_judged(entity: Entity, mention: Mention) -> bool:
        return mention.kind in ("name", "date") or entity.type == "Occupation"

    classes = {label: model_types(label, vocabulary) for label in _labels(compared, is_judged)}
    section.lacking.update(label for label, types in classes.items() if not types)
    _score(compared, classes, is_judged, lambda entity: list(vocabulary.lineage(entity.type)), section)
    found = {
        cell: n for cell, n in section.confusion.cells.items() if not {NOTHING, *section.lacking} & {*cell}
    }
    if found:
        right = sum(count for (labelled, predicted), count in found.items() if labelled == predicted)
        section.figures["right type, where the span is right"] = 100 * right / sum(found.values())


def _mentions(document: Document) -> Iterator[tuple[Entity, Mention]]:
    return ((entity, mention) for entity in document.entities for mention in entity.mentions)


def _label(entity: Entity, mention: Mention) -> str:
    return "Date" if mention.kind == "date" and entity.type.lower() == "time" else entity.type


def _labels(compared: Compared, is_judged: Callable[[Entity, Mention], bool]) -> list[str]:
    mentions = (each for record, _ in compared for each in _mentions(record.document))
    return sorted({_label(*each) for each in mentions if is_judged(*each)} - {UNTYPED})


def _score(
    compared: Compared,
    classes: Mapping[str, list[str]],
    is_judged: Callable[[Entity, Mention], bool],
    lineage: Callable[[Entity], list[str]],
    section: Section,
) -> None:
    """A prediction counts as the nearest class above it that the file labels. Others are not judged."""
    names = {label: "|".join(terms) or label for label, terms in classes.items()}
    holders: dict[str, list[str]] = {}
    for label, terms in sorted(classes.items(), key=lambda each: len(each[1])):
        for term in terms:
            holders.setdefault(term, []).append(names[label])
    for record, predicted in compared:
        labelled, unjudged = {}, set[int]()
        for entity, mention in _mentions(record.document):
            label = _label(entity, mention)
            if is_judged(entity, mention) and label in classes:
                labelled[mention.start, mention.end] = names[label], mention
            if not (is_judged(entity, mention) and classes.get(label)):
                unjudged.update(range(mention.start, mention.end))
        for entity, mention in _mentions(predicted):
            span = mention.start, mention.end
            if not is_judged(entity, mention) or (
                span not in labelled and not unjudged.isdisjoint(range(*span))
            ):
                continue
            options = next((holders[term] for term in lineage(entity) if term in holders), [])
            if span in labelled and labelled[span][0] not in section.lacking:
                name, _ = labelled.pop(span)
                section.add(
                    record, name, name if name in options else [*options, lineage(entity)[0]][0], mention
                )
            elif options and span not in labelled and not record.is_pair:
                section.add(record, NOTHING, options[0], mention)
        for name, mention in labelled.values():
            section.add(record, name, NOTHING, mention)
