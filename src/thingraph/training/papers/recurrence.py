"""The bidirectional LSTM that both papers use."""

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    """Each direction meets a row's padding last, so padding changes nothing.

    Packed sequences would do the same at a third of the speed, and cannot be exported.
    """

    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, hidden_width, batch_first=True)
        self.leftward = nn.LSTM(width, hidden_width, batch_first=True)
        with torch.no_grad():
            # As in Keras, forget gates start open.
            for bias in (self.rightward.bias_hh_l0, self.leftward.bias_hh_l0):
                bias[hidden_width : 2 * hidden_width] += 1  # type: ignore[index,operator]

    def forward(self, tokens: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """[rows, longest, width] to each direction's states, [rows, longest, hidden_width]."""
        row_count, longest = tokens.shape[:2]
        places = (lengths[:, None] - 1 - torch.arange(longest)).clamp(min=0)
        mirrored = (places + longest * torch.arange(row_count)[:, None]).flatten()

        def mirror(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirrored).view(row_count, longest, -1)

        return self.rightward(tokens)[0], mirror(self.leftward(mirror(tokens))[0])
