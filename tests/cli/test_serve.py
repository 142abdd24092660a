import json
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from thingraph.cli.main import main

COMMAND = [sys.executable, "-c", "from thingraph.cli.main import main; raise SystemExit(main())", "serve"]


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("THINGRAPH_TOKEN", raising=False)


def test_it_serves_on_loopback_and_stops_cleanly():
    with subprocess.Popen([*COMMAND, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(
                f"{address}/extract", b'{"text": "It is 1867."}'
            ) as answer:
                assert json.load(answer)["text"] == "It is 1867."
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "site.example"])
def test_any_other_address_is_refused_without_a_token(host, monkeypatch, capsys, caplog):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it went on to listen"))
    assert main(["serve", "--host", host, "--token", " "]) == 1
    assert "needs a token" in capsys.readouterr().err + caplog.text


def test_a_taken_port_is_named(capsys, caplog):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "cannot listen on 127.0.0.1" in capsys.readouterr().err + caplog.text
