import io

import pytest

from thingraph.cli.main import main

LINES = (
    '8\t"The <e1>fire</e1> was caused by a <e2>spark</e2>."\r\n'
    '3\t"The <e2>fire</e2> was caused by a <e1>spark</e1>."\r\nOther\r\nComment:\r\n'
)


def test_it_prints_what_the_official_scorer_reads(monkeypatch, capfd):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(LINES.encode("utf-16"))))
    assert main(["relate", "-"]) == 0
    assert capfd.readouterr().out == "8\tCause-Effect(e2,e1)\n3\tCause-Effect(e1,e2)\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (LINES + '9\t"A <e1>b</e1> c."\n', [], "pairs.txt, line 5: expected <e1>"),
        (LINES.replace("Other", "Made-Up(e1,e2)"), [], "pairs.txt, line 3"),
        (LINES, ["--explain"], "--architecture sacnn-deprnn"),
    ],
)
def test_a_fault_leaves_no_partial_answer(tmp_path, capfd, caplog, content, options, message):
    (tmp_path / "pairs.txt").write_bytes(content.encode())
    assert main(["relate", str(tmp_path / "pairs.txt"), *options]) == 1
    printed = capfd.readouterr()
    assert not printed.out
    assert message in printed.err + caplog.text
