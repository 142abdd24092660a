"""`thingraph extract`."""

import argparse

from thingraph.cli.options import add_input_options, add_model_options, add_output_options, output_format
from thingraph.cli.pipeline import run_pipeline
from thingraph.writing.formats import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_output_options(parser, FORMATS, has_namespace=True)
    add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    format = output_format(arguments, FORMATS).in_namespace(arguments.namespace)
    return run_pipeline(arguments, format, lambda extractor: extractor.extract_many)
