"""One run over the inputs of a command: it reads them, names what cannot be read, and goes on."""

import argparse
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from stat import S_ISREG

from thingraph.cli.progress import Progress, counted
from thingraph.document import Document
from thingraph.errors import InputError
from thingraph.reading.decoding import without_surrogates
from thingraph.reading.folders import list_files
from thingraph.reading.inputs import read_file
from thingraph.reading.records import Columns

_logger = logging.getLogger(__name__)


class Job:
    """Takes the arguments of `add_input_options`, and raises `InputError` at once if there is no text.

    `skipping` is a folder that the command writes to, which may lie among its inputs.
    """

    def __init__(self, arguments: argparse.Namespace, *, skipping: Path | None = None) -> None:
        if not (arguments.inputs or arguments.text):
            raise InputError('no input: name a file or a folder, - for standard input, or --text "..."')
        listed = list(_without_own_output(list_files(arguments.inputs, skipping), arguments.inputs))
        self.files = [file for file in listed if isinstance(file, str)]
        self.progress = Progress(len(self.files))
        self.faults = 0
        self._rest = self._read(arguments, listed)
        self._first: list[Document | InputError] = []
        for result in self._rest:
            self._first.append(result)
            if isinstance(result, Document):
                return
        if len(self._first) == 1:
            raise InputError(str(self._first[0]))
        list(self._documents())
        raise InputError("found no text to read" + (f"; {self._fault_count()}" if self.faults else ""))

    def results[Result](self, process: Callable[[Iterable[Document]], Iterable[Result]]) -> Iterator[Result]:
        """What `process` makes of the documents, with progress on standard error."""
        shares_terminal = sys.stdout.isatty()
        try:
            for result in process(self._documents()):
                if shares_terminal:
                    Progress.erase()
                yield result
                self.progress.documents += 1
                self.progress.advance()
        finally:
            Progress.erase()

    def report(self, fault: InputError) -> None:
        self.faults += 1
        _logger.error("%s", fault)

    def finish(self) -> int:
        """Sums up the faults, and gives the exit status."""
        if self.faults:
            _logger.error("%s done; %s", counted(self.progress.documents, "document"), self._fault_count())
        return 1 if self.faults else 0

    def _fault_count(self) -> str:
        return f"{counted(self.faults, 'input')} could not be read"

    def _documents(self) -> Iterator[Document]:
        for result in chain(self._first, self._rest):
            if isinstance(result, Document):
                yield result
            else:
                self.report(result)

    def _read(
        self, arguments: argparse.Namespace, listed: list[str | InputError]
    ) -> Iterator[Document | InputError]:
        for number, text in enumerate(arguments.text, 1):
            document = Document(f"text-{number}", without_surrogates(text), (), ())
            yield document if text.strip() else InputError("--text is empty")
        columns = Columns(arguments.text_column, arguments.id_column)
        for file in listed:
            if isinstance(file, InputError):
                yield file
            else:
                self.progress.files += 1
                yield from read_file(file, columns, arguments.input_format)


def _without_own_output(listed: Iterable[str | InputError], named: list[str]) -> Iterator[str | InputError]:
    """With `thingraph extract . > graph.jsonl`, the run would otherwise read its own results for ever."""
    outputs = []
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            outputs.append(os.fstat(stream.fileno()))
    outputs = [output for output in outputs if S_ISREG(output.st_mode)]
    for file in listed:
        is_output = False
        if outputs and isinstance(file, str):
            with suppress(OSError):
                is_output = any(os.path.samestat(os.stat(file), output) for output in outputs)  # noqa: PTH116
        if not is_output:
            yield file
        elif file in named:
            yield InputError(f"{file}: is also where the output goes")
