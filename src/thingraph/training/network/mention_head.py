"""What is read off each mention: its vector, its Schema.org type and its antecedent."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from thingraph.extraction.links import CANDIDATE_COUNT, LINK_FEATURE_COUNT
from thingraph.extraction.mentions import KINDS
from thingraph.extraction.model_folder import Architecture
from thingraph.training.network.encoder import DROPOUT, linear, parts_of
from thingraph.training.network.word_head import IMPOSSIBLE, rows

_LENGTH_COUNT = 6
_CLIMBS = 3


def small_embedding(count: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(count, width)
    nn.init.normal_(embedding.weight, std=0.02)
    return embedding


class MentionHead(nn.Module):
    def __init__(self, architecture: Architecture, *, type_count: int) -> None:
        super().__init__()
        head_width, feature_width = architecture.head_width, architecture.feature_width
        self.pool = linear(architecture, 3 * architecture.width, head_width)
        self.forms = small_embedding(len(KINDS) * _LENGTH_COUNT, head_width)
        self.norm = nn.LayerNorm(head_width)
        self.dropout = nn.Dropout(DROPOUT)
        self.types = linear(architecture, head_width, type_count)
        self.anaphor = linear(architecture, head_width, 2 * feature_width)
        self.antecedent = linear(architecture, head_width, feature_width)
        self.link_features = small_embedding(LINK_FEATURE_COUNT, feature_width)
        self.slots = nn.Parameter(torch.zeros(CANDIDATE_COUNT, feature_width))
        self.link = linear(architecture, feature_width, 1, activated=True)
        self.no_link = linear(architecture, head_width, 1)

    def forward(
        self, words: Tensor, heads: Tensor, mentions: Tensor, candidates: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Each mention's state, its head word, and logits of its type and of [no antecedent, *candidates]."""
        first, last, kind = mentions[:, 0], mentions[:, 1], mentions[:, 2]
        anchors = last
        for _ in range(_CLIMBS):
            above = rows(heads, anchors)
            anchors = torch.where((above >= first) & (above <= last), above, anchors)
        pooled = self.pool(rows(words, torch.stack([first, last, anchors], dim=1)).flatten(1))
        form = self.forms(kind * _LENGTH_COUNT + (last - first).clamp(max=_LENGTH_COUNT - 1))
        states = self.dropout(self.norm(functional.gelu(pooled + form)))

        shift, gain = parts_of(self.anaphor(states)[:, None], 2)
        hidden = rows(self.antecedent(states), candidates.clamp(min=0)) * (1 + gain) + (shift + self.slots)
        links = self.link(functional.relu(hidden + self.link_features(features)))[..., 0]
        links = torch.cat([self.no_link(states), torch.where(candidates >= 0, links, IMPOSSIBLE)], dim=1)
        return states, anchors, self.types(states), links
