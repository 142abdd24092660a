"""Names the install command of a library that is missing."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f'{error.name} is not installed; in a clone of thingraph, run: pip install ".[{extra}]"'
        raise ModuleNotFoundError(message, name=error.name) from error
