"""`thingraph serve`."""

import argparse
import logging
import os
import socket
from pathlib import Path

from thingraph.cli.options import add_model_options, load_model, positive_int
from thingraph.errors import ThingraphError
from thingraph.server.limits import Limits

_TOKEN_VARIABLE = "THINGRAPH_TOKEN"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("--store", type=Path, metavar="DIR", help="a store to offer at /sparql")
    parser.add_argument("--host", default="127.0.0.1", help="any address but loopback needs a token")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: 8000)")
    parser.add_argument(
        "--token", help=f"what clients must send; ${_TOKEN_VARIABLE} keeps it out of the process list"
    )
    for option, default, meaning in (
        ("--max-bytes", Limits().request_bytes, "the largest request"),
        ("--max-waiting", Limits().waiting_requests, "the most requests in the queue"),
        ("--query-seconds", Limits().query_seconds, "the longest that a query may run"),
    ):
        parser.add_argument(
            option, type=positive_int, default=default, metavar="N", help=f"{meaning} (default: {default})"
        )


def run(arguments: argparse.Namespace) -> None:
    try:
        import uvicorn

        from thingraph.server.access import is_loopback
        from thingraph.server.app import create_app
    except ModuleNotFoundError as error:
        raise ThingraphError(f'serve needs {error.name}: pip install ".[serve]"') from error

    host, token = arguments.host, (arguments.token or os.environ.get(_TOKEN_VARIABLE, "")).strip()
    if not token and not is_loopback(host):
        raise ThingraphError(f"--host {host!r} is not loopback, so it needs a token: set {_TOKEN_VARIABLE}")
    limits = Limits(arguments.max_bytes, arguments.max_waiting, arguments.query_seconds)
    app = create_app(
        load_model(arguments), store=arguments.store, token=token, jobs=arguments.jobs, limits=limits
    )
    with _listener(host, arguments.port) as listener:
        shown = f"[{host}]" if listener.family == socket.AF_INET6 else host
        logging.getLogger(__name__).info("Serving at http://%s:%d", shown, listener.getsockname()[1])
        # An access log would hold users' queries.
        config = uvicorn.Config(app, log_level="warning", access_log=False, proxy_headers=False, ws="none")
        uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise ThingraphError(f"cannot listen on {host}, port {port}: {error}") from error
    # Connections inherit it. Without it, each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
