"""Scores a model's int8 graphs against the same weights in floating point, on this processor.

python benchmarks/rounding.py --data DIR [--model DIR]
"""

import argparse
import logging
from pathlib import Path

import torch
from teaching import OLD_LABELS, old_score

import thingraph
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.model_folder import DEFAULT_MODEL, TOKENIZER_FILE
from thingraph.extraction.pieces import Speller
from thingraph.extraction.workers import allowed_cores
from thingraph.training.adapting.networks import restored
from thingraph.training.network.joint import float_finder

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    logging.getLogger("thingraph").setLevel(logging.CRITICAL)
    torch.set_num_threads(allowed_cores())
    int8 = thingraph.load(arguments.model)
    network = restored(arguments.model, int8.vocabulary)
    floating = Extractor(float_finder(network, Speller(arguments.model / TOKENIZER_FILE)), jobs=1)
    for title in OLD_LABELS:
        exact, rounded = (old_score(arguments.data, title, each) for each in (floating, int8))
        print(f"{title}: float {exact:.2f}, int8 {rounded:.2f}, lost {exact - rounded:.2f}", flush=True)
