"""What is read off each word: its category (Silva et al. 2019), its mention tag and its place in the tree."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from thingraph.extraction.mentions import TAG_COUNT
from thingraph.extraction.model_folder import Architecture
from thingraph.extraction.network import DEPENDENCIES
from thingraph.ontology.types import CATEGORIES
from thingraph.training.network.encoder import linear

IMPOSSIBLE = -1e4


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, in the form that exports as one Gather and has a fast gradient."""
    return table.index_select(0, indices.flatten()).reshape(*indices.shape, *table.shape[1:])


class WordHead(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, feature_width = architecture.width, architecture.feature_width
        self.hidden = linear(architecture, width, architecture.head_width)
        self.tags = linear(architecture, architecture.head_width, TAG_COUNT, activated=True)
        self.categories = linear(architecture, architecture.head_width, len(CATEGORIES), activated=True)
        self.as_dependent = linear(architecture, width, 2 * feature_width)
        self.as_head = linear(architecture, width, 2 * feature_width)
        self.label_dependent = linear(architecture, width, feature_width)
        self.label_head = linear(architecture, width, feature_width)
        self.dependencies = linear(architecture, feature_width, len(DEPENDENCIES), activated=True)
        self.arc_scale = (2 * feature_width) ** -0.5

    def label(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of tags and of categories."""
        hidden = functional.relu(self.hidden(states))
        return self.tags(hidden), self.categories(hidden)

    def arcs(self, states: Tensor, sentences: Tensor) -> Tensor:
        """Biaffine scores (Dozat and Manning 2017), [rows, dependent, head]. A root points at itself."""
        scores = (self.as_dependent(states) * self.arc_scale) @ self.as_head(states).transpose(1, 2)
        return torch.where(sentences[:, :, None] == sentences[:, None, :], scores, IMPOSSIBLE)

    def name_arcs(self, states: Tensor, heads: Tensor) -> Tensor:
        """Logits of each word's dependency on its head, from [words, width] and [words]."""
        hidden = self.label_dependent(states) + rows(self.label_head(states), heads)
        logits: Tensor = self.dependencies(functional.relu(hidden))
        return logits
