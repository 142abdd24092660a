"""Finds the command that was asked for, runs it, and turns its errors into one line."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib import import_module

from thingraph.errors import ThingraphError

# Each is a module here with `add_arguments(parser)` and `run(arguments)`, imported only when it is asked for.
_COMMANDS = {
    "extract": "turn text into a knowledge graph",
    "label": "give every word a Schema.org category",
    "relate": "name the relation between two marked words",
    "index": "add documents to a graph store",
    "query": "ask a graph store",
    "serve": "offer the model over HTTP, with a page to try it in",
    "train": "teach a model your own types and relations",
    "evaluate": "score a model on labelled data",
    "convert": "change the format of labelled data or saved documents",
    "reproduce": "regenerate a paper's tables and figures",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="thingraph", description="English text to a knowledge graph.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name in argv[:1]:
            module = import_module(f"thingraph.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("thingraph").setLevel(logging.INFO)
    try:
        return int(arguments.run(arguments) or 0)
    except ThingraphError as error:
        print(f"thingraph: {error}", file=sys.stderr)
        return 1
