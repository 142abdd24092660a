"""Runs the command on a real, private Ray with two workers."""

import ipaddress
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from thingraph.reading.inputs import read
from thingraph.writing.jsonl import write_jsonl

pytest.importorskip("ray")
parquet, pyarrow = pytest.importorskip("pyarrow.parquet"), pytest.importorskip("pyarrow")
# Ray brings it.
psutil = pytest.importorskip("psutil")

COMMAND = [sys.executable, "-c", "from thingraph.cli.main import main; raise SystemExit(main())", "cluster"]


def write_texts(folder):
    prose = (Path(__file__).parents[2] / "benchmarks/prose/biography.txt").read_text(encoding="utf-8")
    rows = [{"id": f"d{number}", "text": f"{prose} It was {1900 + number}."} for number in range(80)]
    lines = [json.dumps(row) for row in rows[:50]]
    folder.mkdir()
    (folder / "a.jsonl").write_text("\n".join([*lines[:9], "{broken", *lines[9:]]))
    parquet.write_table(pyarrow.Table.from_pylist(rows[50:]), folder / "b.parquet")


def describe(processes):
    """Their command lines by process, and every address that they listen on or talk to."""
    commands, addresses = {}, set()
    for process in processes:
        with suppress(psutil.Error):
            commands[process] = " ".join(process.cmdline())
            addresses |= {
                end.ip for each in process.net_connections() for end in (each.laddr, each.raddr) if end
            }
    return commands, {ipaddress.ip_address(each.removeprefix("::ffff:")) for each in addresses}


def test_shards_equal_one_machines_output_though_a_worker_is_killed(tmp_path, extractor):
    texts, output = tmp_path / "texts", tmp_path / "shards"
    write_texts(texts)
    command = [*COMMAND, texts, "-o", output, "--jobs", "2", "--shard-characters", "14000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while not any(output.glob(".part-*")):
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.01)
        driver = psutil.Process(run.pid)
        family = [driver, *driver.children(recursive=True)]
        writer = None
        while writer is None and run.poll() is None:
            writer = next(filter(is_writing_a_shard, family), None)
        writer.kill()
        commands, addresses = describe(family)
        messages = run.communicate(timeout=300)[1]

    assert addresses and all(address.is_loopback for address in addresses)
    assert not any("dashboard.py" in command for command in commands.values())
    assert run.returncode == 1
    assert messages.count("a.jsonl, row 10") == 1
    shards = sorted(output.glob("part-*"))
    assert len(shards) == 16
    assert {path.name for path in output.glob(".*")} == {".run.json", ".finished"}
    expected = write_jsonl(extractor.extract_many(read(texts, on_fault=lambda _: None)))
    assert b"".join(shard.read_bytes() for shard in shards) == b"".join(expected)


def is_writing_a_shard(process):
    with suppress(psutil.Error):
        return any(".part-" in file.path for file in process.open_files())
