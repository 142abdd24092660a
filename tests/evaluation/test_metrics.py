import re
from pathlib import Path

import pytest

from thingraph.evaluation.confusion import NOTHING, Confusion
from thingraph.evaluation.facts import Bin, Verdict, reliability
from thingraph.evaluation.metrics import Counts, semeval_f1

EXAMPLES = Path(__file__).parents[3] / "shared/data/semeval2010/scorer-examples"


def test_scores_by_class_leave_the_background_out():
    pairs = [("A", "A"), ("A", "A"), ("A", "B"), ("B", NOTHING), ("Other", "A"), ("Other", "Other")]
    confusion = Confusion(pairs, background=["Other"])
    assert confusion.by_class() == {"A": Counts(2, 3, 3), "B": Counts(0, 1, 1)}
    assert (confusion.total.f1, confusion.accuracy) == (50, 50)
    assert (confusion.macro_f1, confusion.weighted_f1) == pytest.approx((100 / 3, 50))


def test_reliability_groups_facts_by_tenths():
    verdicts = [Verdict("p", score, right) for score, right in [(0.65, False), (0.9, False), (1.0, True)]]
    assert reliability(verdicts) == [Bin(0.6, 1, 0.65, 0), Bin(0.9, 2, 0.95, 0.5)]


@pytest.mark.skipif(not EXAMPLES.exists(), reason="needs the SemEval scorer's examples in the data folder")
def test_semeval_f1_is_the_official_scorer_s():
    labels, answers = (
        dict(line.split() for line in (EXAMPLES / name).read_text().splitlines())
        for name in ("answer_key2.txt", "proposed_answer2.txt")
    )
    official = re.search(r"official score.*= *([\d.]+)%", (EXAMPLES / "result_scores2.txt").read_text())
    found = semeval_f1(list(labels.values()), [answers.get(key, "Other") for key in labels])
    assert found == pytest.approx(float(official[1]), abs=0.005)
