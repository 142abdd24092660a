"""`thingraph relate`."""

import argparse
from pathlib import Path

from thingraph.annotations.semeval import read_semeval
from thingraph.cli.options import add_model_options, load_model
from thingraph.reading.decoding import read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="SemEval lines, with or without labels")
    add_model_options(parser)


def run(arguments: argparse.Namespace) -> None:
    pairs = list(read_semeval(read_text(arguments.file), str(arguments.file)))
    for pair, label in zip(pairs, load_model(arguments).relate_many(pairs), strict=True):
        print(pair.id, label, sep="\t")
