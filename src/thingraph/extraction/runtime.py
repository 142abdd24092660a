"""Runs a model folder's int8 graphs with ONNX Runtime.

Scales are fixed and windows are never padded, so a window's result does not depend on its batch.
"""

import os
from pathlib import Path

import numpy as np

from thingraph.arrays import Floats, Ints
from thingraph.extraction.batch import Pieces
from thingraph.extraction.model_folder import Architecture
from thingraph.extraction.network import MentionReading, PairReading, WordReading

# ONNX Runtime reads this once, on import. Without it, it reports usage and stores a device id.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# More pieces than this in one call no longer fit the processor's cache.
_CALL_PIECES = 256


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Workers run whole batches side by side, which scales better than splitting one matrix product.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        path,
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel is slower than its two parts.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


class Int8Network:
    def __init__(self, folder: Path, architecture: Architecture) -> None:
        self._sessions = {
            name: open_session(folder / file) for name, file in architecture.graph_files.items()
        }
        self.has_marked_reader = architecture.has_marked_reader

    def read_marked(self, pieces: Ints, anchors: Ints) -> Floats:
        logits: Floats = self._sessions["marked"].run(None, {"pieces": pieces, "anchors": anchors})[0]
        return logits

    def read_words(self, pieces: Pieces) -> WordReading:
        lengths = np.diff(pieces.window_edges)
        word_of_piece = (pieces.sentences >= 0).cumsum() - 1
        results = []
        for length in set(lengths.tolist()):
            windows = pieces.window_edges[:-1][lengths == length, None] + np.arange(length)
            step = max(1, _CALL_PIECES // length)
            for start in range(0, len(windows), step):
                rows = windows[start : start + step]
                inputs = {
                    "ids": pieces.ids[rows],
                    "shapes": pieces.shapes[rows],
                    "sentences": pieces.sentences[rows],
                }
                states, tags, categories, heads, dependencies = self._sessions["words"].run(None, inputs)
                is_word = inputs["sentences"] >= 0
                heads = word_of_piece[heads + rows[:, :1]]
                results.append(
                    [part[is_word] for part in (rows, states, tags, categories, heads, dependencies)]
                )
        places, *parts = (np.concatenate(part) for part in zip(*results, strict=True))
        order = places.argsort()
        return WordReading(*(part[order] for part in parts))

    def read_mentions(
        self, words: WordReading, mentions: Ints, candidates: Ints, features: Ints
    ) -> MentionReading:
        inputs = {
            "words": words.states,
            "heads": words.heads,
            "mentions": mentions,
            "candidates": candidates,
            "features": features,
        }
        return MentionReading(*self._sessions["mentions"].run(None, inputs))

    def read_pairs(
        self, words: WordReading, read: MentionReading, mentions: Ints, pairs: Ints, near: Ints
    ) -> PairReading:
        inputs = {
            "words": words.states,
            "heads": words.heads,
            "states": read.states,
            "anchors": read.anchors,
            "mentions": mentions,
            "pairs": pairs,
            "near": near,
        }
        return PairReading(*self._sessions["pairs"].run(None, inputs))
