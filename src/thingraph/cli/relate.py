"""`thingraph relate`."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from thingraph.annotations.semeval import read_semeval
from thingraph.cli.options import add_model_options, load_model
from thingraph.cli.progress import Progress
from thingraph.document import MarkedPair
from thingraph.errors import ModelError
from thingraph.extraction.extractor import Extractor
from thingraph.ontology.predicates import SEMEVAL_LABELS
from thingraph.reading.decoding import decode, read_text
from thingraph.writing.characters import terminal_text
from thingraph.writing.saving import write_chunks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="SemEval lines, with or without labels, or - for standard input"
    )
    parser.add_argument(
        "--explain",
        action="store_true",
        help="add the score, attention weights and dependency path (needs a sacnn-deprnn model)",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="write here, whole or not at all")
    add_model_options(parser, has_threshold=False)


def run(arguments: argparse.Namespace) -> None:
    if arguments.file == "-":
        origin, content, inputs = "standard input", decode(sys.stdin.buffer.read(), "standard input"), []
    else:
        origin, content, inputs = arguments.file, read_text(Path(arguments.file)), [arguments.file]
    model = load_model(arguments)
    has_own_labels = not set(getattr(model, "labels", ())) <= set(SEMEVAL_LABELS)
    # All of it is read first, so that a malformed line leaves no partial answer for a scorer to accept.
    pairs = list(read_semeval(content, origin, own_labels=has_own_labels))
    answers = _explanations(model, pairs) if arguments.explain else model.relate_many(pairs)
    write_chunks(_lines(pairs, answers), arguments.output, inputs=inputs)


def _explanations(model: Extractor, pairs: list[MarkedPair]) -> Iterator[str]:
    from thingraph.papers.relations import RelationClassifier

    if not isinstance(model, RelationClassifier):
        raise ModelError("--explain needs --model with a folder from `train --architecture sacnn-deprnn`")
    for each in model.explain_many(pairs):
        weights = " ".join(f"{segment}={weight:.2f}" for segment, weight in each.attention.items())
        yield f"{each.label}\t{each.score:.2f}\t{weights}\t{terminal_text(each.path)}"


def _lines(pairs: list[MarkedPair], answers: Iterable[str]) -> Iterator[bytes]:
    progress, shares_terminal = Progress(file_count=1), sys.stdout.isatty()
    try:
        for pair, answer in zip(pairs, answers, strict=True):
            if shares_terminal:
                Progress.erase()
            yield f"{pair.id}\t{answer}\n".encode()
            progress.documents += 1
            progress.advance()
    finally:
        Progress.erase()
