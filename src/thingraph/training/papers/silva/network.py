"""Silva et al., Figure 3: an embedding layer, a BiLSTM, and one dense softmax layer for every word."""

import torch
from torch import Tensor, nn

from thingraph.training.papers.recurrence import BiLstm

WORD_WIDTH = 200
HIDDEN_WIDTH = 32


class BiLstmTagger(nn.Module):
    def __init__(self, glove: Tensor, label_count: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(glove.shape[0], glove.shape[1], _weight=glove)
        self.lstm = BiLstm(WORD_WIDTH, HIDDEN_WIDTH)
        self.dense = nn.Linear(2 * HIDDEN_WIDTH, label_count)

    def logits(self, words: Tensor, lengths: Tensor) -> Tensor:
        """[sentences, longest] to [sentences, longest, labels]."""
        logits: Tensor = self.dense(torch.cat(self.lstm(self.embedding(words), lengths), dim=2))
        return logits

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        return self.logits(words, lengths).softmax(dim=2)
