"""Scores by class, from pairs of a labelled and a predicted class."""

from collections import Counter
from collections.abc import Iterable, Mapping

from thingraph.evaluation.metrics import Counts
from thingraph.writing.columns import aligned

# The class of a prediction that nothing was labelled for, or of a label that nothing was predicted for.
NOTHING = "(none)"


class Confusion:
    """`background` classes are counted in the matrix, and left out of the scores."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = (), background: Iterable[str] = ()) -> None:
        self.cells = Counter(pairs)
        self.background = (*background, NOTHING)

    def add(self, labelled: str, predicted: str) -> None:
        self.cells[labelled, predicted] += 1

    @property
    def classes(self) -> list[str]:
        found = {name for cell in self.cells for name in cell}
        return sorted(found, key=lambda name: (name == NOTHING, name in self.background, name.lower(), name))

    def by_class(self) -> dict[str, Counts]:
        labelled, predicted = Counter[str](), Counter[str]()
        for (label, prediction), count in self.cells.items():
            labelled[label] += count
            predicted[prediction] += count
        return {
            name: Counts(self.cells[name, name], predicted[name], labelled[name])
            for name in self.classes
            if name not in self.background
        }

    @property
    def total(self) -> Counts:
        """Pooled over the classes, which gives the micro-averaged scores."""
        return Counts.total(self.by_class().values())

    @property
    def macro_f1(self) -> float:
        scores = [counts.f1 for counts in self.by_class().values() if counts.labelled]
        return sum(scores) / max(len(scores), 1)

    @property
    def weighted_f1(self) -> float:
        """The mean F1 with each class weighted by its labels."""
        return sum(each.f1 * each.labelled for each in self.by_class().values()) / max(self.total.labelled, 1)

    @property
    def accuracy(self) -> float:
        return 100 * sum(self.cells[name, name] for name in self.classes) / max(self.cells.total(), 1)

    def rows(self, heading: str = "class") -> list[list[str]]:
        """The score table, with its header and a last row for all classes together."""
        return score_rows(heading, self.by_class() | {"all": self.total})

    def table(self, heading: str = "class") -> str:
        return "\n".join(aligned(self.rows(heading)))


def score_rows(heading: str, scores: Mapping[str, Counts]) -> list[list[str]]:
    return [[heading, "precision", "recall", "F1", "labelled"]] + [
        [name, *(f"{score:.1f}" for score in (each.precision, each.recall, each.f1)), str(each.labelled)]
        for name, each in scores.items()
    ]
