"""How much a server takes on before it refuses."""

from typing import NamedTuple


class Limits(NamedTuple):
    request_bytes: int = 1_000_000
    waiting_requests: int = 128
    query_seconds: float = 30
