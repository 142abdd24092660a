"""Times the default model's `relate` against Tran et al.'s model in torch with spaCy's parser, on one core.

python benchmarks/relate.py TEST_FILE.txt [--spacy en_core_web_sm]

The paper's model has its real sizes and random weights, which do not change its speed.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import spacy
import torch

import thingraph
from thingraph.annotations.semeval import read_semeval
from thingraph.ontology.predicates import SEMEVAL_LABELS
from thingraph.papers.lexicon import UNKNOWN_WORDS, Lexicon
from thingraph.papers.pair_inputs import ENTITY_TAGS, PADDING, PairEncoder, Variant, collate
from thingraph.papers.trees import MarkedTree
from thingraph.reading.decoding import read_text
from thingraph.training.loop import autocast
from thingraph.training.papers.tran.lesson import BATCH_SIZE, TOKEN_MULTIPLE, WORD_WIDTH
from thingraph.training.papers.tran.network import SacnnDepRnn, WordEmbedding

ROUNDS = 3


class Peer:
    """It has every fair advantage: only the parser runs, in batches, and torch uses bf16 where it can."""

    def __init__(self, pipeline, pairs):
        self.parser = spacy.load(pipeline, enable=["tok2vec", "parser"])
        met = sorted({token.lower_ for pair in pairs for token in self.parser.tokenizer(pair.text)})
        lexicon = Lexicon([PADDING, *ENTITY_TAGS, *UNKNOWN_WORDS, *met], folds_case=True)
        dependencies = self.parser.get_pipe("parser").labels
        self.encoder = PairEncoder(Variant(), lexicon, dependencies)
        words = WordEmbedding(torch.randn(len(lexicon.words), WORD_WIDTH), 1)
        self.network = SacnnDepRnn(
            Variant(), words, type_count=len(dependencies), label_count=len(SEMEVAL_LABELS)
        ).eval()

    def parse(self, pairs):
        return list(self.parser.pipe(pair.text for pair in pairs))

    @torch.inference_mode()
    def classify(self, pairs, parses):
        rows = []
        for pair, parse in zip(pairs, parses, strict=True):
            words = [thingraph.Word(t.idx, t.idx + len(t), t.text, "", 1, t.head.i, t.dep_) for t in parse]
            rows.append(self.encoder.encode(MarkedTree.of(pair, words)))
        labels = []
        for start in range(0, len(rows), BATCH_SIZE):
            segments, paths, steps = collate(rows[start : start + BATCH_SIZE], multiple=TOKEN_MULTIPLE)
            with autocast(torch.device("cpu")):
                logits, _ = self.network([*map(torch.tensor, segments)], *map(torch.tensor, (paths, steps)))
            labels += [SEMEVAL_LABELS[row] for row in logits.mean(0).argmax(1).tolist()]
        return labels


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="SemEval lines")
    parser.add_argument("--spacy", default="en_core_web_sm", help="a spaCy model's name or folder")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)

    pairs = list(read_semeval(read_text(arguments.file), str(arguments.file)))
    ours, peer = thingraph.load(jobs=1), Peer(arguments.spacy, pairs)
    parses = peer.parse(pairs)
    command = [Path(sys.executable).with_name("thingraph"), "relate", arguments.file]
    actions = {
        "paper's model: spaCy's parser": lambda: peer.parse(pairs),
        "paper's model: torch": lambda: peer.classify(pairs, parses),
        "default model, loaded": lambda: list(ours.relate_many(pairs)),
        "default model, whole command": lambda: subprocess.run(command, check=True, capture_output=True),
    }
    rounds = [[seconds(action) for action in actions.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    print(f"{len(pairs):,} pairs on one core, the best of {ROUNDS} rounds")
    for name, taken in zip(actions, best, strict=True):
        print(f"{name:32}{taken:6.2f} s")
    parsing, classifying, loaded, whole = best
    print(f"Against the paper's model, loaded: {(parsing + classifying) / loaded:.1f}x as fast when loaded,")
    print(f"and {(parsing + classifying) / whole:.1f}x as a whole command.")


if __name__ == "__main__":
    main()
