"""Opens files, unpacks them, and stops at the limits."""

import gzip
import os
import zlib
from collections.abc import Buffer
from contextlib import suppress
from io import BufferedReader, BytesIO, FileIO
from typing import cast

from thingraph.errors import InputError
from thingraph.reading.limits import (
    DOCUMENT_BYTES,
    FILE_BYTES,
    MEGABYTE,
    PACKING_RATIO,
    check_packing,
    check_size,
)

_GZIP_MARK = b"\x1f\x8b"
_GZIP_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)


def unpacked(stream: BufferedReader) -> BufferedReader:
    """The stream's content, whether or not it is gzipped."""
    if not stream.peek(2).startswith(_GZIP_MARK):
        return stream
    if stream.seekable():
        _check_gzip(stream)
    return BufferedReader(cast(FileIO, _Gzip(fileobj=stream, mode="rb")))


class _Gzip(gzip.GzipFile):
    def readinto(self, buffer: Buffer) -> int:
        # One step at a time, so that the records before a damaged place are still given.
        try:
            return self.readinto1(buffer)
        except _GZIP_ERRORS as error:
            raise InputError(f"the gzip data is damaged or cut short ({error})") from error


def _check_gzip(stream: BufferedReader) -> None:
    """Tries the start, so that a file which would unpack for hours is refused before any of it is used."""
    start = stream.tell()
    with suppress(*_GZIP_ERRORS), gzip.GzipFile(fileobj=stream, mode="rb") as trial:
        while stream.tell() - start < DOCUMENT_BYTES // PACKING_RATIO and trial.read(MEGABYTE):
            check_packing(stream.tell() - start, trial.tell())
    stream.seek(start)


def read_whole(stream: BufferedReader, limit: int = DOCUMENT_BYTES) -> bytes:
    if isinstance(stream.raw, FileIO):
        check_size(os.fstat(stream.fileno()).st_size, limit)
    content = BytesIO()
    while chunk := stream.read1(MEGABYTE):
        content.write(chunk)
        check_size(content.tell(), limit)
    return content.getvalue()


def random_access(stream: BufferedReader) -> BufferedReader | BytesIO:
    """For formats that are read from their end. A file on disk stays there, whatever its size."""
    is_on_disk = isinstance(stream.raw, FileIO) and stream.seekable()
    return stream if is_on_disk else BytesIO(read_whole(stream, FILE_BYTES))


def read_archive(stream: BufferedReader, limit: int) -> BytesIO:
    """An Office file whose parts, pictures aside, unpack to no more than `limit`."""
    import zipfile

    content = read_whole(stream, FILE_BYTES)
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise InputError("locked with a password")
    if content.startswith(b"PK"):
        parts = zipfile.ZipFile(BytesIO(content)).infolist()
        size = sum(part.file_size for part in parts if "/media/" not in part.filename)
        check_packing(len(content), size)
        check_size(size, limit)
    return BytesIO(content)
