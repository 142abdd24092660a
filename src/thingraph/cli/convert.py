"""`thingraph convert`."""

import argparse
from pathlib import Path

from thingraph.annotations.converting import OUTPUT_FORMATS, convert


def add_labelled_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("input")
    group.add_argument("files", nargs="+", type=Path, metavar="FILE", help="labelled data, or a folder of it")
    group.add_argument(
        "--skip-faults", action="store_true", help="report faulty labels and go on without them"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled_options(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format",
        choices=list(OUTPUT_FORMATS),
        type=str.lower,
        metavar="F",
        help="one of: %(choices)s (default: by the extension of -o, else jsonl)",
    )
    group.add_argument(
        "-o",
        "--output",
        type=lambda name: None if name == "-" else Path(name),
        metavar="PATH",
        help="write here, whole or not at all",
    )
    group.add_argument("--namespace", metavar="IRI", help="in RDF, the namespace of your own terms")


def run(arguments: argparse.Namespace) -> None:
    convert(
        arguments.files,
        arguments.output,
        arguments.format,
        namespace=arguments.namespace,
        skip_faults=arguments.skip_faults,
    )
