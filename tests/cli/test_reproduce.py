import pytest

from thingraph.cli.main import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["silva-2019"], "lacks the folders that silva-2019 reads: masc, semcor, wikineural, wordnet"),
        (["tran-2019", "--vectors", "absent.txt"], "absent.txt: no such file"),
        (["tran-2019", "--quick"], "TRAIN_FILE.TXT"),
    ],
)
def test_missing_data_is_named_before_anything_is_written(tmp_path, capfd, caplog, arguments, message):
    (tmp_path / "semeval2010").mkdir()
    assert main(["reproduce", *arguments, "--data", str(tmp_path), "--output", str(tmp_path / "out")]) == 1
    assert message in capfd.readouterr().err + caplog.text
    assert not (tmp_path / "out").exists()
