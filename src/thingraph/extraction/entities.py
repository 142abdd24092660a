"""Gathers a document's mentions into entities, by the network's links and by the spelling of names."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from thingraph.document import Entity, Mention
from thingraph.extraction import names
from thingraph.extraction.dates import iso_date
from thingraph.extraction.findings import Found
from thingraph.extraction.mentions import ADJECTIVE, DATE, KINDS, NAME, NOMINAL, TITLE
from thingraph.extraction.pieces import plain
from thingraph.extraction.words import printed
from thingraph.ontology.countries import COUNTRY_OF_ADJECTIVE, COUNTRY_OF_NAME
from thingraph.ontology.predicates import NOUN
from thingraph.ontology.types import VALUE_TYPES
from thingraph.ontology.vocabulary import Vocabulary

# Two names with no word in common, such as a pen name, need a surer link.
_SURE_ALIAS = 0.85
# A name that the text has already used needs only this much belief in the category that it had then.
_POSSIBLE_CATEGORY = 0.1
# A name that scores less at every mention is often no name at all.
_LIKELY_NAME = 0.5


class Cluster:
    """An entity while its mentions are being gathered."""

    __slots__ = ("fullest", "is_man", "label", "mentions", "role", "type", "value")

    def __init__(self, role: str) -> None:
        self.role = role
        self.mentions: list[Found] = []
        self.fullest: names.Name = ()
        self.is_man: bool | None = None
        self.label: str | None = None
        self.value: str | None = None
        self.type = 0

    @property
    def stands_alone(self) -> bool:
        """Whether it is a node even without a relation."""
        is_likely = any(mention.score >= _LIKELY_NAME for mention in self.mentions)
        return self.role == "Date" or (bool(self.fullest) and is_likely)


class Resolver:
    def __init__(self, text: str, vocabulary: Vocabulary, mentions: Iterable[Found]) -> None:
        self._text, self._vocabulary = text, vocabulary
        self.clusters: list[Cluster] = []
        # By a mention's start: its cluster, and how sure it is that it belongs there.
        self.placed: dict[int, tuple[Cluster, float]] = {}
        self._by_name: dict[tuple[str, names.Name], Cluster] = {}
        self._by_short_name: dict[tuple[str, names.Name], Cluster] = {}
        self._category_of_name: dict[names.Name, str] = {}
        for mention in mentions:
            if not mention.is_context and (place := self._place(mention)):
                place[0].mentions.append(mention)
                self.placed[mention.start] = place
        for cluster in self.clusters:
            first_role = cluster.role
            self._settle_type(cluster)
            if cluster.role != first_role:
                self._join_namesake(cluster)
        self.clusters = [cluster for cluster in self.clusters if cluster.mentions]

    def _place(self, mention: Found) -> tuple[Cluster, float] | None:
        text = self._text[mention.start : mention.end]
        linked = self.placed.get(mention.antecedent)
        if mention.kind == NAME:
            return self._place_name(mention, text, linked[0] if linked else None), 1.0
        if mention.kind == DATE:
            value = iso_date(text)
            cluster = self._keyed("Date", (value,) if value else names.name_words(text))
            cluster.value = value
            return cluster, 1.0
        if mention.kind == TITLE:
            return (
                None if names.is_honorific(text) else (self._keyed("Occupation", names.name_words(text)), 1.0)
            )
        if mention.kind == ADJECTIVE and (country := COUNTRY_OF_ADJECTIVE.get(_single_spaced(text).lower())):
            cluster = self._keyed("Place", names.name_words(country))
            cluster.label = country
            return cluster, 1.0
        if linked and linked[0].fullest:
            return linked[0], min(linked[1], mention.link_score)
        return (self._keyed(NOUN, names.name_words(text)), 1.0) if mention.kind == NOMINAL else None

    def _keyed(self, role: str, name: names.Name) -> Cluster:
        if (role, name) not in self._by_name:
            self._by_name[role, name] = self._new(role)
        return self._by_name[role, name]

    def _new(self, role: str) -> Cluster:
        self.clusters.append(Cluster(role))
        return self.clusters[-1]

    def _place_name(self, mention: Found, text: str, linked: Cluster | None) -> Cluster:
        name = names.name_words(text)
        category = self._category(mention, name)
        is_person = category == "Person"
        if category == "Place" and (country := COUNTRY_OF_NAME.get(text.lower())):
            name = names.name_words(country)
        is_man = names.is_addressed_as_man(self._text, mention.start) if is_person else None
        if linked and not self._may_join(mention, name, category, linked):
            linked = None
        known = self._by_name.get((category, name))
        # A bare surname may be any of several people, so there the network's choice comes first.
        options = (linked, known) if is_person and len(name) == 1 else (known, linked)
        shorts = names.short_forms(text, name, category) if len(name) > 1 else []
        for cluster in (
            *options,
            self._by_short_name.get((category, name)),
            self._only_short(category, shorts),
        ):
            if cluster and (is_man is None or cluster.is_man in (None, is_man)):
                break
        else:
            cluster = self._new(category)
        self._by_name[category, name] = cluster
        for short in shorts:
            self._by_short_name[category, short] = cluster
            self._category_of_name[short] = category
        self._category_of_name[name] = category
        if len(name) > len(cluster.fullest):
            cluster.fullest = name
        if is_man is not None:
            cluster.is_man = is_man
        return cluster

    def _only_short(self, category: str, shorts: list[names.Name]) -> Cluster | None:
        """A headline uses a short name before the text gives the full one. "Mrs Reed" may be another Reed."""
        for short in shorts:
            cluster = self._by_name.get((category, short))
            if cluster and cluster.fullest == short and cluster.is_man is None:
                return cluster
        return None

    def _category(self, mention: Found, name: names.Name) -> str:
        own = self._vocabulary.categories[mention.type]
        earlier = self._category_of_name.get(name, own)
        if earlier == own:
            return own
        belief = mention.type_scores[np.array(self._vocabulary.categories) == earlier].sum()
        return earlier if belief >= _POSSIBLE_CATEGORY else own

    def _may_join(self, mention: Found, name: names.Name, category: str, cluster: Cluster) -> bool:
        fullest = cluster.fullest
        if not fullest or names.numbers_differ(name, fullest):
            return False
        if category != cluster.role:
            return name == fullest or (mention.link_score >= _SURE_ALIAS and set(name) <= set(fullest))
        if category == "Person" and names.are_namesakes(name, fullest):
            return False
        is_acronym = name == (names.initials(fullest),) or fullest == (names.initials(name),)
        return is_acronym or names.one_within_other(name, fullest) or mention.link_score >= _SURE_ALIAS

    def _settle_type(self, cluster: Cluster) -> None:
        """The names vote on the category. Within it, the type is the first of the deepest."""
        voters = [mention for mention in cluster.mentions if mention.kind == NAME]
        if len(voters) < 2 or cluster.label:
            cluster.type = (voters or cluster.mentions)[0].type
            if cluster.label:
                cluster.type = self._vocabulary.type_index["Country"]
            return
        categories = self._vocabulary.categories
        votes: defaultdict[str, float] = defaultdict(float)
        for mention in voters:
            votes[categories[mention.type]] += mention.category_score
        cluster.role = max(votes, key=votes.__getitem__)
        types = dict.fromkeys(mention.type for mention in voters if categories[mention.type] == cluster.role)
        cluster.type = max(types, key=self._vocabulary.depths.__getitem__)

    def _join_namesake(self, cluster: Cluster) -> None:
        """For a cluster whose later names outvoted its first, which kept it apart until now."""
        key = cluster.role, cluster.fullest
        for other in (self._by_short_name.get(key), self._by_name.get(key)):
            if other and other is not cluster and other.mentions and other.role == cluster.role:
                for mention in cluster.mentions:
                    self.placed[mention.start] = other, self.placed[mention.start][1]
                other.mentions = sorted(other.mentions + cluster.mentions, key=lambda each: each.start)
                cluster.mentions = []
                return

    def narrow(self, cluster: Cluster, demanded: tuple[str, ...]) -> None:
        """Gives the cluster the likeliest of the demanded types, where its own is only a wider one."""
        options = [self._vocabulary.type_index[name] for name in demanded]
        options = [option for option in options if self._vocabulary.is_a[option, cluster.type]]
        if options:
            cluster.type = max(options, key=cluster.mentions[0].type_scores.__getitem__)

    def entity(self, cluster: Cluster, entity_id: str) -> Entity:
        text = self._text
        mentions = tuple(
            Mention(
                found.start,
                found.end,
                text[found.start : found.end],
                KINDS[found.kind],
                round(found.score, 3),
            )
            for found in cluster.mentions
        )
        is_named = cluster.role != NOUN and cluster.role not in VALUE_TYPES
        spellings = [
            _single_spaced(mention.text) for mention in mentions if mention.kind == "name" or not is_named
        ]
        name = max([*spellings, cluster.label or ""], key=len)
        category = self._vocabulary.categories[cluster.type]
        return Entity(
            entity_id, name, self._vocabulary.types[cluster.type], category, mentions, cluster.value
        )


def _single_spaced(text: str) -> str:
    return " ".join(plain(printed(text)).split())
