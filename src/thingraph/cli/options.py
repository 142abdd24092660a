"""The options that several commands share."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from thingraph.document import Document
from thingraph.extraction.extractor import DEFAULT_THRESHOLD, Extractor
from thingraph.extraction.loading import load
from thingraph.reading.inputs import read_documents


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="DIR", help="a model folder (default: the built-in one)"
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="cores to use (default: all that are allowed)")
    parser.add_argument(
        "--threshold", type=float, default=DEFAULT_THRESHOLD, help="leave out facts that score under this"
    )


def load_model(arguments: argparse.Namespace) -> Extractor:
    return load(arguments.model, threshold=arguments.threshold, jobs=arguments.jobs)


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="a file, a folder, or - for standard input"
    )
    parser.add_argument("--text", action="append", default=[], help="a text to read; may be repeated")


def input_documents(arguments: argparse.Namespace) -> Iterator[Document]:
    yield from (Document(f"text-{number}", text, (), ()) for number, text in enumerate(arguments.text, 1))
    yield from read_documents(arguments.inputs)
