"""The options that several commands share."""

import argparse
from collections.abc import Iterable, Mapping
from pathlib import Path

from thingraph.extraction.extractor import DEFAULT_THRESHOLD, Extractor
from thingraph.extraction.loading import load
from thingraph.reading.formats import INPUT_FORMATS
from thingraph.writing.formats import Format
from thingraph.writing.saving import format_name


def positive_int(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not {value!r}")
    return int(value)


def _score(value: str) -> float:
    try:
        if 0 < float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a number above 0 and at most 1, not {value!r}")


def add_model_options(parser: argparse.ArgumentParser, *, has_threshold: bool = True) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", type=Path, metavar="DIR", help="a model folder (default: the built-in one)")
    group.add_argument(
        "--jobs", type=positive_int, metavar="N", help="cores to use (default: all that are allowed)"
    )
    parser.set_defaults(threshold=DEFAULT_THRESHOLD)
    if has_threshold:
        group.add_argument(
            "--threshold",
            type=_score,
            metavar="SCORE",
            help="leave out facts that score under this (default: %(default)s)",
        )


def load_model(arguments: argparse.Namespace) -> Extractor:
    return load(arguments.model, threshold=arguments.threshold, jobs=arguments.jobs)


def add_input_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("input")
    group.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder, or - for standard input")
    group.add_argument("--text", action="append", default=[], help="a text to read; may be repeated")
    group.add_argument("--text-column", metavar="NAME", help="the column or field of a table's texts")
    group.add_argument("--id-column", metavar="NAME", help="the column or field of a table's ids")
    group.add_argument(
        "--input-format",
        choices=INPUT_FORMATS,
        metavar="F",
        help="read every input as one of: %(choices)s (default: by extension, else by content)",
    )


def add_output_options(
    parser: argparse.ArgumentParser, formats: Iterable[str], *, has_namespace: bool = False
) -> None:
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format",
        choices=list(formats),
        type=str.lower,
        metavar="F",
        help="one of: %(choices)s (default: by the extension of -o, else table)",
    )
    group.add_argument(
        "-o",
        "--output",
        type=lambda name: None if name == "-" else Path(name),
        metavar="PATH",
        help="write here, whole or not at all; a stopped run goes on when it is started again",
    )
    if has_namespace:
        group.add_argument("--namespace", metavar="IRI", help="in RDF, the namespace of your own terms")


def output_format(arguments: argparse.Namespace, formats: Mapping[str, Format]) -> Format:
    return formats[format_name(formats, arguments.format, arguments.output, default="table")]
