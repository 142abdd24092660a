"""Finds the command that was asked for, runs it, and turns its errors into one line."""

import argparse
import logging
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from thingraph.cli.progress import Progress
from thingraph.errors import ThingraphError

# Each is a module here with `add_arguments(parser)` and `run(arguments)`, imported only when it is asked for.
_COMMANDS = {
    "extract": "turn text into a knowledge graph",
    "label": "give every word a Schema.org category",
    "relate": "name the relation between two marked words",
    "index": "add documents to a graph store",
    "query": "ask a graph store",
    "serve": "offer the model over HTTP, with a page to try it in",
    "cluster": "extract on many machines, with Ray",
    "train": "teach a model your own types and relations",
    "evaluate": "score a model on labelled data",
    "convert": "change the format of labelled data or saved documents",
    "reproduce": "regenerate a paper's tables and figures",
}
# The statuses that a shell gives to a program ended by these signals.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_logger = logging.getLogger("thingraph")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"thingraph: {message} (see {self.prog} --help)\n")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno >= logging.WARNING:
            # A file's name or an id may hold a line break or a terminal's escape code.
            message = "thingraph: " + _CONTROL.sub(lambda match: repr(match[0])[1:-1], message)
        Progress.erase()
        print(message, file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    messages = _Messages()
    _logger.addHandler(messages)
    _logger.setLevel(logging.INFO)
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except ThingraphError as error:
        _logger.error("%s", error)
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except OSError as error:
        _logger.error("%s%s", f"{error.filename}: " if error.filename else "", error.strerror or error)
        _drop_output()
    except MemoryError:
        _logger.error("out of memory")
    except KeyboardInterrupt as interruption:
        _logger.error("%s", "; ".join(["interrupted", *interruption.args]))
        return _INTERRUPTED
    finally:
        _logger.removeHandler(messages)
    return 1


def _run(argv: list[str]) -> int:
    parser = _Parser(prog="thingraph", description="English text to a knowledge graph.")
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in argv[:1]:
            module = import_module(f"thingraph.cli.{name}")
            module.add_arguments(command)
            # Inputs may stand on both sides of an option. argparse cannot do so for query's exclusive choice.
            parse = command.parse_args if name == "query" else command.parse_intermixed_args
            arguments = parse(argv[1:], argparse.Namespace(command=name))
            return int(module.run(arguments) or 0)
    if not parser.parse_args(argv).version:
        parser.print_help(sys.stderr)
        return 2
    print("thingraph", import_module("importlib.metadata").version("thingraph"))
    return 0


def _drop_output() -> None:
    """Python flushes standard output once more as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
