"""Starts or joins Ray with nothing sent anywhere that the user did not name."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from thingraph.errors import ThingraphError
from thingraph.extraction.workers import allowed_cores


@contextmanager
def connect(address: str | None = None, *, workers: int | None = None) -> Iterator[None]:
    """Joins the Ray at `address`, or runs a private one on loopback. Use it before anything imports Ray."""
    is_private = not address or address == "local"
    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # Every run would otherwise print an error about actors' arguments, which Ray Data does keep alive.
        "RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal"),
    }
    if is_private:
        settings |= {
            # Despite its name, this is what keeps Ray on loopback on Linux too.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            # Whoever reaches Ray's ports can run code, and other users of this machine reach loopback.
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
        }
    with patch.dict(os.environ, settings):
        try:
            import ray.data
            from ray._private import node, ray_constants
        except ModuleNotFoundError as error:
            raise ThingraphError(f'this needs {error.name}: pip install ".[ray]"') from error
        options: dict[str, Any] = {"address": address or "local", "logging_level": logging.WARNING}
        if is_private:
            if ray_constants.ENABLE_RAY_CLUSTER:
                raise ThingraphError("Ray was imported before `connect`, so it would listen beyond loopback")
            cores = workers or allowed_cores()
            # Ray asks the cloud's metadata service about any TPU that it finds.
            options |= {"num_cpus": cores, "resources": {"TPU": 0}, "include_dashboard": False}
        try:
            # Even with the dashboard and reporting off, this process asks three clouds' metadata services.
            with patch.object(node.Node, "start_api_server"):
                ray.init(**options)
        except (ConnectionError, ValueError) as error:
            raise ThingraphError(f"cannot use Ray: {' '.join(str(error).split())}") from error
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        try:
            yield
        finally:
            ray.shutdown()
