"""`thingraph cluster`."""

import argparse
import logging
from pathlib import Path

from thingraph.cli.options import add_model_options, positive_int
from thingraph.cli.progress import Progress, counted
from thingraph.integrations.ray_connection import connect
from thingraph.integrations.ray_data import SHARD_CHARACTERS, Shard, extract_to_shards

_logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a file or folder that every worker can read"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="a folder for the shards"
    )
    parser.add_argument("--address", help="a Ray cluster, or `auto` (default: a private Ray on this machine)")
    parser.add_argument("--text-column", metavar="NAME", help="the column or field of the texts")
    parser.add_argument("--id-column", metavar="NAME", help="the column or field of the ids")
    parser.add_argument(
        "--shard-characters",
        type=positive_int,
        default=SHARD_CHARACTERS,
        metavar="N",
        help="the text in one shard (default: %(default)s)",
    )
    add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    progress = Progress(0)

    def report(shard: Shard) -> None:
        for fault in shard.faults:
            _logger.error("%s", fault)
        progress.documents += shard.documents
        progress.advance()

    with connect(arguments.address, workers=arguments.jobs):
        shards = extract_to_shards(
            arguments.inputs,
            arguments.output,
            model=arguments.model,
            threshold=arguments.threshold,
            workers=arguments.jobs,
            text_column=arguments.text_column,
            id_column=arguments.id_column,
            shard_characters=arguments.shard_characters,
            on_shard=report,
        )
    Progress.erase()
    faults = sum(len(shard.faults) for shard in shards)
    done = f"{counted(progress.documents, 'document')} in {arguments.output}"
    _logger.info("%s", done + f"; {counted(faults, 'input')} could not be read" * bool(faults))
    return 1 if faults else 0
