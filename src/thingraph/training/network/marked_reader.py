"""The reader of marked pairs: an encoder of its own, which is told the segment of each piece.

Extraction must share one pass among all pairs. A caller who marks one pair gains from a pass that knows it.
"""

import torch
from msgspec.structs import replace
from torch import Tensor, nn
from torch.nn import functional

from thingraph.extraction.marked_windows import SEGMENT_COUNT
from thingraph.extraction.model_folder import Architecture
from thingraph.ontology.predicates import SEMEVAL_LABELS
from thingraph.training.network.encoder import DROPOUT, Encoder, linear
from thingraph.training.network.mention_head import small_embedding


class MarkedReader(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.encoder = Encoder(
            replace(architecture, piece_count=0, inner_width=architecture.marked_inner_width)
        )
        # The table of pieces is half of a model's size, so the main encoder lends its own.
        del self.encoder.pieces
        self.segments = small_embedding(SEGMENT_COUNT, architecture.width)
        self.hidden = linear(architecture, 2 * architecture.width, architecture.head_width)
        self.dropout = nn.Dropout(DROPOUT)
        self.labels = linear(architecture, architecture.head_width, len(SEMEVAL_LABELS), activated=True)
        self._frozen_count = 0

    def freeze(self, layer_count: int) -> None:
        """Spares a teacher the gradients of its lowest layers. Segments then enter above them."""
        self._frozen_count = layer_count
        self.encoder.requires_grad_(False)
        self.encoder.layers[layer_count:].requires_grad_(True)

    def forward(
        self, table: nn.Module, pieces: Tensor, anchors: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """[pairs, length, 3] and [pairs, 2], as in a `MarkedWindow`, to logits of SemEval's labels."""
        ids, shapes, segments = (pieces[..., column] for column in range(3))
        positions = torch.arange(pieces.shape[1], device=pieces.device)
        states = self.encoder.embed(table(ids).detach(), shapes, positions)
        *lower, last = self.encoder.layers
        for layer in lower[: self._frozen_count]:
            states = layer(states, mask)
        states = states + self.segments(segments)
        for layer in lower[self._frozen_count :]:
            states = layer(states, mask)
        hidden = functional.relu(self.hidden(last(states, mask, anchors).flatten(1)))
        logits: Tensor = self.labels(self.dropout(hidden))
        return logits
