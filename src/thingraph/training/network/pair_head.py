"""The relations of a pair of mentions: the design of Tran et al. (2019) on the shared states.

Max pooling over contextual states stands in for the paper's three CNNs and for its LSTM along the path.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from thingraph.extraction.model_folder import Architecture
from thingraph.extraction.pairs import DISTANCE_COUNT
from thingraph.ontology.predicates import SEMEVAL_LABELS
from thingraph.training.network.encoder import DROPOUT, linear, parts_of
from thingraph.training.network.mention_head import small_embedding
from thingraph.training.network.word_head import rows

_OUTER_WORDS = 5
_MIDDLE_WORDS = 8
_PATH_WORDS = 5
# Most pairs are unrelated, and starting there spares the encoder a violent first gradient.
_FACT_PRIOR = -6.0


class SegmentAttention(nn.Module):
    """r1 of section 3.2: attention over the segments left of, between and right of the two mentions."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.project = linear(architecture, architecture.width, 3 * architecture.feature_width)
        self.weigh = linear(architecture, architecture.feature_width, 1)

    def forward(self, words: Tensor, mentions: Tensor, left: Tensor, right: Tensor) -> Tensor:
        as_left, as_middle, as_right = parts_of(self.project(words), 3)
        first, last, _, sentence_first, sentence_last = parts_of(mentions, 5)
        outwards = torch.arange(_OUTER_WORDS, device=words.device)
        before = rows(as_left, torch.maximum(first - outwards, sentence_first)).amax(dim=1)
        after = rows(as_right, torch.minimum(last + outwards, sentence_last)).amax(dim=1)
        start, end = rows(last, left), rows(first, right)
        spread = torch.arange(_MIDDLE_WORDS, device=words.device) / (_MIDDLE_WORDS - 1)
        between = rows(as_middle, start + ((end - start) * spread).round().long()).amax(dim=1)

        segments = torch.stack([rows(before, left), between, rows(after, right)], dim=1)
        weights: Tensor = self.weigh(torch.tanh(segments))[..., 0].softmax(dim=1)
        return (weights[..., None] * segments).sum(dim=1)


class DependencyPath(nn.Module):
    """r2 of section 3.2: the shortest dependency path, as its way up, its top word and its way down."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.project = linear(architecture, architecture.width, 3 * architecture.feature_width)

    def forward(self, words: Tensor, heads: Tensor, anchors: Tensor, left: Tensor, right: Tensor) -> Tensor:
        as_up, as_top, as_down = parts_of(self.project(words), 3)
        ancestors = [anchors]
        for _ in range(_PATH_WORDS - 1):
            ancestors.append(rows(heads, ancestors[-1]))
        chains = torch.stack(ancestors, dim=1)
        up, down = rows(chains, left), rows(chains, right)
        meets = (up[:, :, None] == down[:, None, :]).float()
        up, down = _until_meeting(up, meets.amax(dim=2)), _until_meeting(down, meets.amax(dim=1))
        parts = [rows(as_up, up).amax(dim=1), rows(as_top, up[:, -1]), rows(as_down, down).amax(dim=1)]
        return torch.cat(parts, dim=1)


def _until_meeting(chain: Tensor, meets: Tensor) -> Tensor:
    """The chain with its first shared word repeated in place of those above it."""
    steps = torch.arange(_PATH_WORDS, device=chain.device)
    meeting = torch.where(meets > 0, steps, _PATH_WORDS).amin(dim=1, keepdim=True)
    return chain.gather(1, torch.minimum(steps, meeting))


class PairHead(nn.Module):
    def __init__(self, architecture: Architecture, *, predicate_count: int) -> None:
        super().__init__()
        head_width = architecture.head_width
        self.as_left = linear(architecture, head_width, head_width)
        self.as_right = linear(architecture, head_width, 2 * head_width)
        self.distances = small_embedding(DISTANCE_COUNT, head_width)
        self.segments = SegmentAttention(architecture)
        self.path = DependencyPath(architecture)
        self.syntax = linear(architecture, 4 * architecture.feature_width, head_width)
        self.hidden = linear(architecture, head_width, head_width, activated=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.facts = linear(architecture, head_width, 2 * predicate_count, activated=True)
        self.past = linear(architecture, head_width, 1, activated=True)
        self.marked = linear(architecture, head_width, len(SEMEVAL_LABELS), activated=True)
        self.predicate_count = predicate_count
        nn.init.constant_(self.facts.bias, _FACT_PRIOR)

    def forward(
        self,
        words: Tensor,
        heads: Tensor,
        states: Tensor,
        anchors: Tensor,
        mentions: Tensor,
        pairs: Tensor,
        near: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of a `PairReading`. Only pairs within a sentence have segments and a path."""
        left, right = pairs[:, 0], pairs[:, 1]
        shift, gain = parts_of(self.as_right(states), 2)
        joined = rows(self.as_left(states), left) * rows(1 + gain, right) + rows(shift, right)
        r1 = self.segments(words, mentions, near[:, 0], near[:, 1])
        r2 = self.path(words, heads, anchors, near[:, 0], near[:, 1])
        syntax = self.syntax(torch.cat([r1, r2], dim=1))
        syntax = functional.pad(syntax, (0, 0, 0, pairs.shape[0] - near.shape[0]))
        hidden = self.dropout(functional.relu(joined + syntax + self.distances(pairs[:, 2])))
        hidden = functional.relu(self.hidden(hidden))
        facts = self.facts(hidden).unflatten(1, (2, self.predicate_count))
        return facts, self.past(hidden)[:, 0], self.marked(hidden)
