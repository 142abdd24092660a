"""The encoder and its heads as one module, and as the `Network` that an extractor reads with."""

from typing import NamedTuple

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor, nn

from thingraph.arrays import Floats, Ints
from thingraph.extraction.batch import Pieces
from thingraph.extraction.findings import Finder
from thingraph.extraction.model_folder import ModelConfig
from thingraph.extraction.network import MentionReading, PairReading, WordReading
from thingraph.extraction.pieces import Speller
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.loop import autocast
from thingraph.training.network.encoder import POSITION_COUNT, Encoder
from thingraph.training.network.marked_reader import MarkedReader
from thingraph.training.network.mention_head import MentionHead
from thingraph.training.network.pair_head import PairHead
from thingraph.training.network.word_head import WordHead, rows

_ROW_MULTIPLE = 16


class PackedPieces(NamedTuple):
    """Windows packed into rows, [rows, length], so that little of a batch is padding."""

    ids: Tensor
    shapes: Tensor
    sentences: Tensor
    positions: Tensor
    windows: Tensor
    # Where each word's first piece is in the flattened rows.
    places: Tensor

    def mask(self) -> Tensor:
        return self.windows[:, None, :, None] == self.windows[:, None, None, :]


def pack(pieces: Pieces) -> PackedPieces:
    lengths = np.diff(pieces.window_edges)
    row_length = -(-int(lengths.max()) // _ROW_MULTIPLE) * _ROW_MULTIPLE
    room = np.full(len(lengths), row_length)
    starts = np.zeros(len(lengths), np.int64)
    for window in np.argsort(-lengths, kind="stable"):
        row = int(np.argmax(room >= lengths[window]))
        starts[window] = (row + 1) * row_length - room[row]
        room[row] -= lengths[window]
    windows = np.arange(len(lengths)).repeat(lengths)
    positions = np.arange(len(windows)) - pieces.window_edges[windows]
    places = starts[windows] + positions

    def laid(values: Ints, padding: int) -> Tensor:
        table = np.full(np.count_nonzero(room < row_length) * row_length, padding)
        table[places] = values
        return torch.from_numpy(table).view(-1, row_length)

    return PackedPieces(
        laid(pieces.ids, 0),
        laid(pieces.shapes, 0),
        laid(pieces.sentences, -1),
        laid(positions.clip(max=POSITION_COUNT - 1), 0),
        laid(windows, -1),
        torch.from_numpy(places[pieces.first_of_word]),
    )


class WordLogits(NamedTuple):
    states: Tensor
    tags: Tensor
    categories: Tensor
    # [words, row length]: a head's column is its place in the row.
    arcs: Tensor
    heads: Tensor


class JointNetwork(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config.architecture)
        self.word_head = WordHead(config.architecture)
        self.mention_head = MentionHead(config.architecture, type_count=len(config.types))
        self.pair_head = PairHead(config.architecture, predicate_count=len(config.predicates))
        self.marked_reader = (
            MarkedReader(config.architecture) if config.architecture.has_marked_reader else None
        )

    def new_marked_reader(self, inner_width: int) -> MarkedReader:
        architecture = replace(self.config.architecture, marked_inner_width=inner_width)
        self.config = replace(self.config, architecture=architecture)
        self.marked_reader = MarkedReader(architecture).to(self.device).eval()
        return self.marked_reader

    def add_marked_reader(self) -> MarkedReader:
        """Its encoder starts as a copy of the main one."""
        reader = self.new_marked_reader(self.config.architecture.inner_width)
        reader.encoder.load_state_dict(self.encoder.state_dict(), strict=False)
        return reader

    @property
    def device(self) -> torch.device:
        return self.encoder.norm.weight.device

    def set_dropout(self, share: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = share

    def lower_states(self, packed: PackedPieces) -> Tensor:
        return self.encoder.lower(packed.ids, packed.shapes, packed.positions, packed.mask())

    def encode(self, packed: PackedPieces, lower: Tensor | None = None) -> WordLogits:
        """Networks with the same lower half can share its states."""
        pieces = self.encoder.upper(self.lower_states(packed) if lower is None else lower, packed.mask())
        states = rows(pieces.flatten(0, 1), packed.places)
        arcs = rows(self.word_head.arcs(pieces, packed.sentences).flatten(0, 1), packed.places)
        word_at = torch.zeros_like(packed.ids).flatten()
        word_at[packed.places] = torch.arange(len(packed.places), device=self.device)
        heads = word_at[packed.places - packed.places % arcs.shape[1] + arcs.argmax(dim=1)]
        return WordLogits(states, *self.word_head.label(states), arcs, heads)


class FloatNetwork:
    """Lets the ordinary extractor read with a network that is still in torch."""

    def __init__(self, network: JointNetwork) -> None:
        self.network = network

    @property
    def has_marked_reader(self) -> bool:
        return self.network.marked_reader is not None

    @torch.inference_mode()
    def read_marked(self, pieces: Ints, anchors: Ints) -> Floats:
        assert self.network.marked_reader
        with autocast(self.network.device):
            logits: Tensor = self.network.marked_reader(
                self.network.encoder.pieces, *self._tensors(pieces, anchors)
            )
        return logits.float().numpy(force=True)

    @torch.inference_mode()
    def read_words(self, pieces: Pieces) -> WordReading:
        with autocast(self.network.device):
            words = self.network.encode(
                PackedPieces(*(part.to(self.network.device) for part in pack(pieces)))
            )
            dependencies = self.network.word_head.name_arcs(words.states, words.heads).argmax(dim=1)
        parts = (
            words.tags.float().log_softmax(1),
            words.categories.float().softmax(1),
            words.heads,
            dependencies,
        )
        return WordReading(words.states, *(part.numpy(force=True) for part in parts))

    @torch.inference_mode()
    def read_mentions(
        self, words: WordReading, mentions: Ints, candidates: Ints, features: Ints
    ) -> MentionReading:
        with autocast(self.network.device):
            inputs = self._tensors(words.heads, mentions, candidates, features)
            states, anchors, types, links = self.network.mention_head(words.states, *inputs)
        parts = (anchors, types.float().softmax(1), links.float().softmax(1))
        return MentionReading(states, *(part.numpy(force=True) for part in parts))

    @torch.inference_mode()
    def read_pairs(
        self, words: WordReading, read: MentionReading, mentions: Ints, pairs: Ints, near: Ints
    ) -> PairReading:
        with autocast(self.network.device):
            heads, *indices = self._tensors(words.heads, read.anchors, mentions, pairs, near)
            parts = self.network.pair_head(words.states, heads, read.states, *indices)
        return PairReading(*(part.float().numpy(force=True) for part in parts))

    def _tensors(self, *arrays: Ints) -> list[Tensor]:
        return [torch.as_tensor(array, device=self.network.device) for array in arrays]


def float_finder(network: JointNetwork, speller: Speller) -> Finder:
    return Finder(FloatNetwork(network), speller, Vocabulary(network.config.types, network.config.predicates))
