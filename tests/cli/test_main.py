import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import thingraph.cli
from thingraph.cli.main import main

MODULES = Path(thingraph.cli.__file__).parent.glob("*.py")
COMMANDS = sorted(path.stem for path in MODULES if re.search(r"^def run\(", path.read_text("utf-8"), re.M))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_has_help(command, capsys):
    assert main([]) == 2
    assert f"\n    {command}" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: thingraph {command}")


def test_the_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"thingraph {version('thingraph')}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("extrakt", "invalid choice: 'extrakt'"),
        ("extract --jobs 0", "at least 1"),
        ("extract --threshold 60", "at most 1"),
        ("extract --threshold nan", "at most 1"),
        ("label --format turtle", "invalid choice: 'turtle'"),
    ],
)
def test_a_wrong_argument_gets_one_line(arguments, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_extract_imports_no_library_that_it_does_not_need():
    code = "import sys, thingraph.cli.main as m; m.main(['extract', '--text', 'Hi']); print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "onnxruntime" in imported
    needless = "arro3 charset_normalizer filelock mammoth pandas pyoxigraph pypdfium2 ray resiliparse torch"
    assert imported.isdisjoint(needless.split())
