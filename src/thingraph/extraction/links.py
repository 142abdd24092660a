"""Coreference within a passage: which earlier mentions a mention may refer to, and which it does."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from thingraph.arrays import Flags, Floats, Ints
from thingraph.extraction.batch import Batch
from thingraph.extraction.mentions import ADJECTIVE, NAME, NOMINAL, PRONOUN, Mentions
from thingraph.extraction.names import initials, name_words
from thingraph.extraction.pairs import DISTANCE_COUNT, distances, earlier

# The nearest mentions of each kind are candidates, and so is the passage's first name, often its topic.
_REACH = {NAME: 16, PRONOUN: 4, NOMINAL: 4}
CANDIDATE_COUNT = sum(_REACH.values()) + 1
_SLOT_KINDS = np.array([*np.repeat(list(_REACH), list(_REACH.values())), NAME])
_MAY_REFER_TO = {
    NAME: (NAME,),
    ADJECTIVE: (NAME,),
    NOMINAL: (NAME, PRONOUN),
    PRONOUN: (NAME, PRONOUN, NOMINAL),
}
_OPEN_SLOTS = np.array([np.isin(_SLOT_KINDS, _MAY_REFER_TO.get(kind, ())) for kind in range(6)])

_MAN, _WOMAN, _THING, _ANY = 1, 2, 4, 7
_GENDERS = {
    pronoun: gender
    for gender, pronouns in {_MAN: "he him his", _WOMAN: "she her hers", _THING: "it its"}.items()
    for pronoun in pronouns.split()
}
# Where nearly all belief lay on what was ruled out, the rest is not scaled up to certainty.
_LEAST_REMAINDER = 0.2

_LIKENESS_COUNT = 32
LINK_FEATURE_COUNT = _LIKENESS_COUNT * DISTANCE_COUNT
_LINK_THRESHOLD = 0.5
_REMEMBERED_MENTIONS = 10_000


class Links(NamedTuple):
    """A mention without an antecedent is its own, and its own root."""

    antecedent: Ints
    score: Floats
    root: Ints


def antecedent_candidates(batch: Batch, mentions: Mentions) -> tuple[Ints, Ints]:
    """The candidates, [mentions, slots], with -1 in an empty slot, and each one's feature code."""
    own = np.arange(len(mentions.kind))
    columns = [earlier(mentions.kind == kind, own, reach) for kind, reach in _REACH.items()]
    names = np.append(np.flatnonzero(mentions.kind == NAME), -1)
    topic = names[np.searchsorted(mentions.passage[names[:-1]], mentions.passage)]
    columns.append(np.where(topic < columns[0][:, -1], topic, -1)[:, None])
    candidates = np.concatenate(columns, axis=1)
    is_open = _OPEN_SLOTS[mentions.kind] & (mentions.passage[candidates] == mentions.passage[:, None])
    candidates = np.where(is_open, candidates, -1)
    spans = distances(mentions, candidates, own[:, None])
    return candidates, _likeness(batch, mentions, candidates) * DISTANCE_COUNT + spans


def _likeness(batch: Batch, mentions: Mentions, candidates: Ints) -> Ints:
    """Bits for the same words, first word, last word and stem, and for an acronym."""
    spans = zip(mentions.first.tolist(), mentions.last.tolist(), strict=True)
    keys = [_spelling_keys(" ".join(batch.texts[first : last + 1])) for first, last in spans]
    own = np.array(keys, np.int64).reshape(-1, 5).T
    whole_of, initials_of = own[0], own[4]
    bits = (whole_of[:, None] == initials_of[candidates]) | (initials_of[:, None] == whole_of[candidates])
    code: Ints = bits.astype(np.int64)
    for key in own[:4]:
        code = 2 * code + (key[:, None] == key[candidates])
    return code


@lru_cache(_REMEMBERED_MENTIONS)
def _spelling_keys(text: str) -> tuple[int, ...]:
    words = name_words(text)
    whole = "".join(words)
    # One word has no initials, and a tuple equals no string.
    return tuple(map(hash, (whole, words[0], words[-1], whole[:4], initials(words) if words[1:] else words)))


def agreeing(
    batch: Batch, mentions: Mentions, is_person: Flags, candidates: Ints, probabilities: Floats
) -> Floats:
    """The probabilities without what a pronoun cannot mean: "she" is no company, and no "he"."""
    pronouns = np.flatnonzero(mentions.kind == PRONOUN)
    genders = np.where(mentions.kind == NAME, np.where(is_person, _MAN | _WOMAN, _THING), _ANY)
    genders[pronouns] = [
        _GENDERS.get(batch.texts[word].lower(), _ANY) for word in mentions.first[pronouns].tolist()
    ]
    kept = probabilities[pronouns]
    kept[:, 1:] *= (genders[pronouns, None] & genders[candidates[pronouns]]) > 0
    probabilities = probabilities.copy()
    probabilities[pronouns] = kept / kept.sum(axis=1, keepdims=True).clip(min=_LEAST_REMAINDER)
    return probabilities


def decode_links(candidates: Ints, probabilities: Floats) -> Links:
    """Follows the likeliest candidate where it and the others of its chain are likely enough together.

    `probabilities` is [mentions, 1 + slots]; its first column is for no antecedent.
    """
    own = np.arange(len(candidates))
    linking = probabilities[:, 1:]
    best = candidates[own, linking.argmax(axis=1)]
    best = np.where(probabilities[:, 0] < _LINK_THRESHOLD, best, own)
    chains = _roots(best)
    same_chain: Flags = chains[candidates] == chains[:, None]
    score = (linking * same_chain).sum(axis=1)
    antecedent = np.where(score >= _LINK_THRESHOLD, best, own)
    return Links(antecedent, score, _roots(antecedent))


def _roots(parents: Ints) -> Ints:
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents
