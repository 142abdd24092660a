"""What `extract` and `label` both do: read the inputs, run the model, and write a format."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from thingraph.cli.job import Job
from thingraph.cli.options import load_model
from thingraph.cli.resuming import resume
from thingraph.document import Document
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.model_folder import CONFIG_FILE, DEFAULT_MODEL, checksum
from thingraph.writing.formats import Format
from thingraph.writing.saving import is_device, workspace, write_documents


def run_pipeline(
    arguments: argparse.Namespace,
    format: Format,
    method: Callable[[Extractor], Callable[..., Iterator[Document]]],
) -> int:
    output = arguments.output
    job = Job(arguments)
    process: Callable[[Iterable[Document]], Iterator[Document]]
    process = partial(method(load_model(arguments)), progress=job.progress.advance)
    journal = workspace(output) / "finished.jsonl" if output and not is_device(output) else None
    if journal:
        process = partial(resume, process, journal=journal, settings=result_settings(arguments))
    try:
        write_documents(job.results(process), format, output, inputs=job.files)
    except KeyboardInterrupt:
        if journal and journal.exists():
            raise KeyboardInterrupt("run the same command again to go on from here") from None
        raise
    return job.finish()


def result_settings(arguments: argparse.Namespace) -> object:
    """All that a result depends on, besides its text. A model's configuration holds its files' checksums."""
    from importlib.metadata import version

    model = checksum((arguments.model or DEFAULT_MODEL) / CONFIG_FILE)
    return [version("thingraph"), arguments.command, arguments.threshold, model]
