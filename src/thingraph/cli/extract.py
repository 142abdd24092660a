"""`thingraph extract`."""

import argparse
import sys

from thingraph.cli.options import add_input_options, add_model_options, input_documents, load_model
from thingraph.writing.formats import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_model_options(parser)
    parser.add_argument("--format", choices=FORMATS, default="jsonl")


def run(arguments: argparse.Namespace) -> None:
    write = FORMATS[arguments.format].write
    assert write
    sys.stdout.buffer.writelines(write(load_model(arguments).extract_many(input_documents(arguments))))
