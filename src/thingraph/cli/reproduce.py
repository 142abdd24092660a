"""`thingraph reproduce`."""

import argparse
import logging
from importlib.util import find_spec
from pathlib import Path

from thingraph.cli.options import positive_int
from thingraph.errors import InputError, ThingraphError
from thingraph.extraction.model_folder import DEFAULT_MODEL, read_config
from thingraph.extraction.workers import allowed_cores

_logger = logging.getLogger(__name__)

_TRAN, _SILVA = "tran-2019", "silva-2019"
_DATA_FOLDERS = {_TRAN: ("semeval2010",), _SILVA: ("masc", "semcor", "wikineural", "wordnet")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", choices=_DATA_FOLDERS, metavar="PAPER", help="one of: %(choices)s")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the folder of data sets")
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="PATH",
        help=f"for {_TRAN}: word2vec or GloVe text, or a spaCy model's folder (default: en_core_web_lg)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="for the report and models; a stopped run goes on from it (default: PAPER or PAPER-quick)",
    )
    parser.add_argument("--quick", action="store_true", help="every step on a little data, as a check")
    parser.add_argument(
        "--model", type=Path, metavar="DIR", help="parses, and is compared (default: the built-in model)"
    )
    parser.add_argument(
        "--jobs", type=positive_int, metavar="N", help="cores to train on (default: all that are allowed)"
    )


def run(arguments: argparse.Namespace) -> None:
    paper, data, quick = arguments.paper, arguments.data, arguments.quick
    if missing := [name for name in _DATA_FOLDERS[paper] if not (data / name).is_dir()]:
        raise InputError(f"{data}: lacks the folders that {paper} reads: {', '.join(missing)}")
    if paper == _SILVA and arguments.vectors:
        raise InputError(f"{_SILVA} takes no --vectors: it trains GloVe on each corpus")
    output = arguments.output or Path(paper + "-quick" * quick)
    try:
        import torch

        from thingraph.training.papers.silva import experiments as silva
        from thingraph.training.papers.tran import experiments as tran
    except ModuleNotFoundError as error:
        raise ThingraphError(f'reproduce needs {error.name}: pip install ".[train]"') from error
    torch.set_num_threads(arguments.jobs or allowed_cores())
    model = arguments.model or DEFAULT_MODEL
    # Refuses a paper's model now, and not after the experiments.
    read_config(model)
    if paper == _TRAN:
        report = tran.reproduce(data, output, model=model, vectors=_vectors(arguments), quick=quick)
    else:
        report = silva.reproduce(data, output, model=model, quick=quick)
    print(report, end="")
    _logger.info("wrote %s, with its pictures and models beside it", output / "report.md")


def _vectors(arguments: argparse.Namespace) -> Path | None:
    if arguments.vectors:
        if not arguments.vectors.exists():
            raise InputError(f"{arguments.vectors}: no such file or folder")
        return Path(arguments.vectors).resolve()
    if (installed := find_spec("en_core_web_lg")) and installed.origin:
        return Path(installed.origin).parent
    if not arguments.quick:
        raise InputError(f"{_TRAN} needs --vectors: word2vec or GloVe text, or a spaCy model's folder")
    _logger.warning("no --vectors: this quick run starts from random ones")
    return None
