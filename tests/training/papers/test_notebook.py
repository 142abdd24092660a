import pytest

from thingraph import InputError
from thingraph.training.papers.epochs import Epochs
from thingraph.training.papers.notebook import Notebook


def test_a_stopped_experiment_finds_its_checkpoint_and_a_finished_one_is_not_run_again(tmp_path):
    def stopped(scratch):
        (scratch / "checkpoint").write_text("41")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Notebook(tmp_path, {}).result("a", int, stopped)
    assert Notebook(tmp_path, {}).result("a", int, lambda at: int((at / "checkpoint").read_text()) + 1) == 42
    assert Notebook(tmp_path, {}).result("a", int, stopped) == 42


def test_results_of_other_conditions_and_other_files_are_left_alone(tmp_path):
    Notebook(tmp_path / "run", {"quick": True})
    with pytest.raises(InputError, match="other conditions"):
        Notebook(tmp_path / "run", {"quick": False})
    with pytest.raises(InputError, match="other files"):
        Notebook(tmp_path, {})


def test_an_epoch_holds_each_example_once_wherever_a_run_resumes():
    def epochs():
        return Epochs([index % 7 for index in range(50)], list, size=8, pool=2, seed=3)

    whole = epochs()
    batches = [whole[step] for step in range(14)]
    assert sorted(index for batch in batches[7:] for index in batch) == list(range(50))
    assert batches[:7] != batches[7:]
    assert epochs()[9] == batches[9]
