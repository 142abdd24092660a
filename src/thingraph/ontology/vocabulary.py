"""The labels of one model, as the tables that decoding and training index."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from thingraph.ontology.predicates import NOUN, Predicate
from thingraph.ontology.types import CATEGORIES, ROOTS, VALUE_TYPES

# What a mention counts as when pairs are pruned.
ROLES = (*CATEGORIES, *VALUE_TYPES, NOUN)
NOUN_ROLE = ROLES.index(NOUN)


class Vocabulary:
    def __init__(self, types: Mapping[str, str | None], predicates: Sequence[Predicate]) -> None:
        self.parents = dict(types)
        self.types = tuple(types)
        self.predicates = tuple(predicates)
        self.type_index = {name: index for index, name in enumerate(self.types)}
        self.predicate_index = {predicate.name: index for index, predicate in enumerate(predicates)}
        lineages = [list(self.lineage(name)) for name in self.types]
        self.categories = tuple(ROOTS[lineage[-1]] for lineage in lineages)
        self.depths = np.array([len(lineage) for lineage in lineages])
        # [type, ancestor or itself]
        self.is_a = np.array([[name in lineage for name in self.types] for lineage in lineages])
        self.roles = np.array(
            [
                ROLES.index(name if name in VALUE_TYPES else category)
                for name, category in zip(self.types, self.categories, strict=True)
            ]
        )
        subjects = np.array([[role in predicate.subjects for predicate in predicates] for role in ROLES])
        objects = np.array([[role in predicate.objects for predicate in predicates] for role in ROLES])
        fitting = subjects[:, None] & objects[None, :]
        local = np.array([predicate.local for predicate in predicates])
        # [in one sentence, subject's role, object's role, predicate]
        self.fits = np.stack([fitting & ~local, fitting])
        related = np.max(self.fits, axis=-1)
        # [in one sentence, role, role]: some predicate fits, in either direction.
        self.can_relate = related | related.transpose(0, 2, 1)

    def lineage(self, name: str) -> Iterator[str]:
        """The type, then its ancestors."""
        current: str | None = name
        while current is not None:
            yield current
            current = self.parents[current]
