"""`thingraph query`."""

import argparse
import sys
from pathlib import Path

from thingraph.errors import InputError
from thingraph.reading.decoding import decode, read_text
from thingraph.store import Store
from thingraph.store.answers import write_things


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", type=Path, required=True, metavar="DIR", help="a folder made by `index`")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("sparql", nargs="?", metavar="SPARQL", help="a query, or - for standard input")
    question.add_argument("--file", type=Path, help="a file that holds the query")
    question.add_argument("--about", metavar="NAME", help="list what is known of a thing, with evidence")
    question.add_argument("--documents", action="store_true", help="list the stored documents")
    parser.add_argument("--format", choices=("table", "csv", "json"), type=str.lower, default="table")


def run(arguments: argparse.Namespace) -> None:
    sparql = None if arguments.about is not None else _sparql(arguments)
    with Store(arguments.store) as store:
        if sparql is not None:
            store.write_answer(sparql, arguments.format, sys.stdout.buffer)
        elif things := store.about(arguments.about):
            sys.stdout.buffer.write(write_things(things, arguments.format))
        else:
            similar = ", ".join(map(repr, store.similar_names(arguments.about)))
            raise InputError(f"nothing is called {arguments.about!r}" + f"; try {similar}" * bool(similar))


def _sparql(arguments: argparse.Namespace) -> str:
    if arguments.documents:
        return "SELECT ?id ?file { ?d dcterms:identifier ?id OPTIONAL { ?d tg:file ?file } } ORDER BY ?id"
    if arguments.file:
        return read_text(arguments.file)
    return decode(sys.stdin.buffer.read(), "standard input") if arguments.sparql == "-" else arguments.sparql
