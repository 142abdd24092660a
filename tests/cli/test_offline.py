"""No command opens an internet socket. The kernel watches, so native libraries are seen too."""

import ctypes
import json
import platform
import runpy
import signal
import struct
import subprocess
import sys
from pathlib import Path
from socket import AF_INET, AF_INET6

import pytest

SOCKET_CALL = {("linux", "x86_64"): 41, ("linux", "aarch64"): 198}.get((sys.platform, platform.machine()))
pytestmark = pytest.mark.skipif(not SOCKET_CALL, reason="needs Linux's seccomp")

LOAD, IF_EQUAL, RETURN, KILL, ALLOW = 0x20, 0x15, 0x06, 0x80000000, 0x7FFF0000
NO_NEW_PRIVILEGES, SET_SECCOMP, FILTER = 38, 22, 2
RUN_EACH = """
import sys
from thingraph.cli.main import main
for command in sys.argv[1:]:
    print(command, file=sys.stderr)
    assert main(command.split()) == 0
"""


def die_on_an_internet_socket():
    # An operation, the steps to skip if it holds and if not, and its operand: see seccomp(2).
    steps = [
        (LOAD, 0, 0, 0),
        (IF_EQUAL, 0, 4, SOCKET_CALL),
        (LOAD, 0, 0, 16),
        (IF_EQUAL, 1, 0, AF_INET),
        (IF_EQUAL, 0, 1, AF_INET6),
        (RETURN, 0, 0, KILL),
        (RETURN, 0, 0, ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0) == 0
    assert prctl(SET_SECCOMP, FILTER, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0) == 0


@pytest.fixture
def watched(tmp_path, monkeypatch):
    """Runs Python with an empty home folder and none of the variables that turn reporting off."""
    monkeypatch.chdir(tmp_path)
    home = tmp_path / "home"
    home.mkdir()

    def run(*arguments):
        result = subprocess.run(
            [sys.executable, "-c", *arguments],
            preexec_fn=die_on_an_internet_socket,
            env={"HOME": str(home), "OMP_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
        )
        assert not any(home.iterdir())
        return result

    return run


def test_the_watch_sees_a_socket_before_it_connects(watched):
    assert watched("import socket; socket.socket()").returncode == -signal.SIGSYS


def test_the_commands_of_the_default_install(watched):
    Path("in").mkdir()
    samples = runpy.run_path(Path(__file__).parents[1] / "reading/test_formats.py")["FILES"]
    for name, (content, _) in samples.items():
        Path("in", name).write_bytes(content)
    Path("pairs.txt").write_text('1\t"The <e1>storm</e1> caused a <e2>flood</e2>."\n')
    run = watched(
        RUN_EACH,
        *(f"extract in -o graph.{end}" for end in ("jsonl", "jsonld", "ttl", "html", "graphml", "neo4j")),
        "label in",
        "relate pairs.txt",
        "evaluate graph.jsonl --report report.html",
        "convert graph.jsonl --format nquads",
        "index in/a.txt --store store",
        "query --store store ASK{}",
    )
    assert run.returncode == 0, run.stderr


def test_training(watched):
    pytest.importorskip("torch")
    text = "Aspirin treats fever."
    entities = [{"id": "a", "type": "Drug", "mentions": [{"start": 0, "end": 7}]}]
    Path("drugs.jsonl").write_text(json.dumps({"id": "a", "text": text, "entities": entities}))
    run = watched(RUN_EACH, "train drugs.jsonl --output model --epochs 1 --jobs 1")
    assert run.returncode == 0, run.stderr
