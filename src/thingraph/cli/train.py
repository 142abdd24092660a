"""`thingraph train`."""

import argparse
from pathlib import Path

from thingraph.cli.convert import add_labelled_options
from thingraph.cli.options import add_model_options, positive_int
from thingraph.papers.folder import BILSTM, SACNN_DEPRNN
from thingraph.training.adapting.training import train


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled_options(parser)
    add_model_options(parser, has_threshold=False)
    group = parser.add_argument_group("training")
    group.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the model folder to write"
    )
    group.add_argument("--overwrite", action="store_true", help="replace a model that is there")
    group.add_argument(
        "--symmetric",
        action="append",
        default=[],
        metavar="NAME",
        help="a new predicate that holds both ways",
    )
    group.add_argument(
        "--epochs", type=positive_int, metavar="N", help="passes over the files (default: by their size)"
    )
    group.add_argument("--seed", type=positive_int, default=1, metavar="N", help="(default: %(default)s)")
    group.add_argument(
        "--architecture", choices=(SACNN_DEPRNN, BILSTM), help="train a paper's model instead of adapting one"
    )
    group.add_argument(
        "--vectors",
        type=Path,
        metavar="PATH",
        help=f"word vectors for {SACNN_DEPRNN}: word2vec or GloVe text, or a spaCy model's folder",
    )


def run(arguments: argparse.Namespace) -> None:
    outcome = train(
        arguments.files,
        arguments.output,
        model=arguments.model,
        symmetric=arguments.symmetric,
        epochs=arguments.epochs,
        seed=arguments.seed,
        jobs=arguments.jobs,
        overwrite=arguments.overwrite,
        skip_faults=arguments.skip_faults,
        architecture=arguments.architecture,
        vectors=arguments.vectors,
    )
    if outcome:
        print(outcome.summary(), end="")
