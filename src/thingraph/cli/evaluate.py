"""`thingraph evaluate`."""

import argparse
from pathlib import Path

from thingraph.cli.convert import add_labelled_options
from thingraph.cli.options import add_model_options, load_model
from thingraph.evaluation.evaluating import evaluate
from thingraph.evaluation.report import as_json, as_page, as_text
from thingraph.writing.saving import write_chunks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled_options(parser)
    add_model_options(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "--errors", type=int, default=10, metavar="N", help="mistakes to list for each task (default: 10)"
    )
    group.add_argument(
        "--report", type=Path, metavar="FILE", help="also write an HTML page with confusion matrices"
    )
    group.add_argument("--json", action="store_true", help="print the scores as JSON")


def run(arguments: argparse.Namespace) -> None:
    evaluation = evaluate(arguments.files, load_model(arguments), skip_faults=arguments.skip_faults)
    text = as_json(evaluation) if arguments.json else as_text(evaluation, mistakes=max(arguments.errors, 0))
    write_chunks([text.encode()], None)
    if arguments.report:
        write_chunks([as_page(evaluation).encode()], arguments.report, inputs=arguments.files)
