"""`thingraph label`."""

import argparse

from thingraph.cli.options import add_input_options, add_model_options, add_output_options, output_format
from thingraph.cli.pipeline import run_pipeline
from thingraph.writing.formats import WORD_FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_output_options(parser, WORD_FORMATS)
    add_model_options(parser, has_threshold=False)


def run(arguments: argparse.Namespace) -> int:
    format = output_format(arguments, WORD_FORMATS)
    return run_pipeline(arguments, format, lambda extractor: extractor.label_many)
