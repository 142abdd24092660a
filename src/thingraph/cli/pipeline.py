"""What `extract` and `label` both do: read the inputs, run the model, and write a format."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from thingraph.cli.job import Job
from thingraph.cli.options import load_model
from thingraph.cli.resuming import resume
from thingraph.document import Document
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.model_folder import DEFAULT_MODEL
from thingraph.writing.formats import Format
from thingraph.writing.saving import format_name, is_device, workspace, write_documents


def run_pipeline(
    arguments: argparse.Namespace,
    formats: Mapping[str, Format],
    method: Callable[[Extractor], Callable[..., Iterator[Document]]],
) -> int:
    output = arguments.output
    format = formats[format_name(formats, arguments.format, output, default="table")]
    job = Job(arguments)
    process: Callable[[Iterable[Document]], Iterator[Document]]
    process = method(load_model(arguments))
    if output and not is_device(output):
        journal = workspace(output) / "finished.jsonl"
        process = partial(resume, process, journal=journal, settings=_settings(arguments))
    write_documents(job.results(process), format, output, inputs=job.files)
    return job.finish()


def _settings(arguments: argparse.Namespace) -> object:
    """All that a result depends on, besides its text."""
    from importlib.metadata import version

    files = sorted((arguments.model or DEFAULT_MODEL).iterdir())
    model = [
        (ascii(file.name), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
    ]
    return [version("thingraph"), arguments.command, arguments.threshold, model]
