"""How much input is accepted. Each limit is far above real use, and is checked before the costly step."""

from thingraph.errors import InputError

MEGABYTE = 1_000_000
DOCUMENT_CHARACTERS = 20_000_000
# A file or a line that holds one document, with its markup.
DOCUMENT_BYTES = 100 * MEGABYTE
# A file that holds many documents and cannot be read line by line.
FILE_BYTES = 1000 * MEGABYTE
# Prose packs about threefold.
PACKING_RATIO = 100
NESTING_LEVELS = {"HTML": 2000, "JSON": 500, "Markdown": 100}


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"larger than the limit of {limit // MEGABYTE:,} MB")


def check_packing(packed: int, unpacked: int) -> None:
    if unpacked > max(DOCUMENT_BYTES, PACKING_RATIO * packed):
        raise InputError(
            f"unpacks to over {DOCUMENT_BYTES // MEGABYTE} MB and {PACKING_RATIO} times its size, "
            "which is the limit"
        )


def check_nesting(depth: int, language: str) -> None:
    if depth > NESTING_LEVELS[language]:
        raise InputError(f"{language} nested deeper than the limit of {NESTING_LEVELS[language]:,} levels")
