"""A real process that is killed, interrupted, or left without a place to write."""

import json
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from thingraph.cli.main import main

EXTRACT = [Path(sys.executable).with_name("thingraph"), "extract", "--jobs", "1", "--format", "jsonl"]
LINES = [json.dumps({"id": n, "text": f"Marie Curie was born in Warsaw in {1500 + n}."}) for n in range(400)]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.jsonl").write_text("\n".join(LINES) + "\n")


def errors(messages):
    """Without the progress that a slow machine adds."""
    return [line for line in messages.splitlines() if not line[:1].isdigit()]


def stop_midway(number):
    """Standard input stays open, so the run cannot finish first."""
    # A shell's background job inherits an ignored Ctrl-C.
    with subprocess.Popen(
        [*EXTRACT, "-", "-o", "graph.jsonl"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **PIPES,
    ) as process:
        process.stdin.write(Path("rows.jsonl").read_text())
        process.stdin.flush()
        while not any(file.stat().st_size > 10_000 for file in Path().glob(".graph.jsonl.partial/*.jsonl")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        return process.wait(), errors(process.stderr.read())


def run_to_the_end(output, monkeypatch, *options):
    with Path("rows.jsonl").open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        assert main(["extract", "-", "-o", output, *options]) == 0
    return Path(output).read_text()


@pytest.mark.parametrize(
    ("number", "ending"),
    [
        (signal.SIGKILL, (-9, [])),
        (signal.SIGINT, (130, ["thingraph: interrupted; run the same command again to go on from here"])),
    ],
)
def test_a_stopped_run_goes_on_without_loss_or_repeat(number, ending, monkeypatch, capfd):
    assert stop_midway(number) == ending
    assert not Path("graph.jsonl").exists()
    with Path(".graph.jsonl.partial/finished.jsonl").open("a") as journal:
        journal.write('{"id": "cut in the midd')
    resumed = run_to_the_end("graph.jsonl", monkeypatch)
    assert "Resuming after" in capfd.readouterr().err
    assert resumed == run_to_the_end("whole.jsonl", monkeypatch)
    assert sorted(map(str, Path().iterdir())) == ["graph.jsonl", "rows.jsonl", "whole.jsonl"]


@pytest.mark.parametrize(("old", "new", "options"), [("1502", "1999", []), ("", "", ["--threshold", "1"])])
def test_saved_results_give_way_to_a_changed_text_or_setting(old, new, options, monkeypatch):
    stop_midway(signal.SIGKILL)
    Path("rows.jsonl").write_text(Path("rows.jsonl").read_text().replace(old, new))
    resumed = run_to_the_end("graph.jsonl", monkeypatch, *options)
    assert resumed == run_to_the_end("whole.jsonl", monkeypatch, *options)


def test_a_closed_pipe_ends_the_run_in_silence():
    with subprocess.Popen([*EXTRACT, "rows.jsonl"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), errors(process.stderr.read())) == (141, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_a_full_disk_under_standard_output_gets_one_line():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*EXTRACT, "rows.jsonl"], **PIPES | {"stdout": full})
    assert (run.returncode, errors(run.stderr)) == (1, ["thingraph: No space left on device"])


def test_a_run_that_runs_out_of_space_keeps_the_earlier_file_and_goes_on_later(capfd):
    Path("graph.jsonl").write_text("earlier")
    run = subprocess.run(
        [*EXTRACT, "rows.jsonl", "-o", "graph.jsonl"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        **PIPES,
    )
    assert (run.returncode, errors(run.stderr)) == (
        1,
        ["thingraph: graph.jsonl: not written: File too large"],
    )
    assert Path("graph.jsonl").read_text() == "earlier"
    assert main(["extract", "rows.jsonl", "-o", "graph.jsonl"]) == 0
    assert "Resuming after" in capfd.readouterr().err
    ids = [json.loads(line)["id"] for line in Path("graph.jsonl").read_text().splitlines()]
    assert ids == [str(number) for number in range(400)]
