"""Tran, Phi, Shindo and Matsumoto (2019): a segment-attention CNN with a dependency RNN."""
