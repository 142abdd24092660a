"""`thingraph extract`."""

import argparse

from thingraph.cli.options import add_input_options, add_model_options, add_output_options
from thingraph.cli.pipeline import run_pipeline
from thingraph.writing.formats import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_output_options(parser, FORMATS)
    add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return run_pipeline(arguments, FORMATS, lambda extractor: extractor.extract_many)
