"""Silva et al.'s three tests, with their tables and figures, beside a CRF and the default model."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from thingraph.document import Document
from thingraph.evaluation.confusion import Confusion
from thingraph.evaluation.pictures import confusion_picture, curves_picture
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.loading import load
from thingraph.training.papers.notebook import Notebook, table
from thingraph.training.papers.silva import corpora
from thingraph.training.papers.silva.crf import crf_labels, train_crf
from thingraph.training.papers.silva.lesson import Settings, train_bilstm
from thingraph.training.papers.silva.sentences import MISCELLANEOUS, OTHER, Sentence

_WEIGHTED, _MACRO = "Weighted F1", "Macro F1 without Other"
_CRF_ITERATIONS = 100
_QUICK_SENTENCES, _QUICK_STEPS = 400, 3


def _categories(document: Document) -> list[str]:
    return [word.category for word in document.words or ()]


def _default_categories(model: Extractor, test: Sequence[Sentence]) -> Iterable[list[str]]:
    """A category that the test lacks counts as Other."""
    classes = {label for sentence in test for label in sentence.labels}
    for document in model.label_many(sentence.text for sentence in test):
        yield [category if category in classes else OTHER for category in _categories(document)]


def _default_names(model: Extractor, test: Sequence[Sentence]) -> Iterable[list[str]]:
    """These data label names only, so the default model answers with the names that it extracts."""
    for document in model.extract_many(sentence.text for sentence in test):
        yield corpora.name_labels(document)


class _Test(NamedTuple):
    title: str
    split: Callable[[Path], corpora.Split]
    default_labels: Callable[[Extractor, Sequence[Sentence]], Iterable[list[str]]]
    # The paper's F1, and the comparison that it cites.
    published: dict[str, int]
    comparison: str = ""


_TESTS = {
    "test-1": _Test(
        "Test 1: four classes, 1,000 sentences of SemCor", corpora.four_classes, _default_categories, {}
    ),
    "test-2": _Test(
        "Test 2: nine classes, SemCor and MASC through WordNet (the paper: OANC)",
        corpora.nine_classes,
        _default_categories,
        {"Action": 97, "CreativeWork": 100, "Event": 99, "Intangible": 98, "Organization": 78, "Person": 86}
        | {"Place": 84, "Product": 99, OTHER: 99, _WEIGHTED: 98, _MACRO: 93},
        "On the paper's data, Andrade's (2018) CRF averages 93.5.",
    ),
    "test-3": _Test(
        "Test 3: five classes, WikiNEuRal (the paper: WikiNER)",
        corpora.five_classes,
        _default_names,
        {
            MISCELLANEOUS: 84,
            "Organization": 90,
            "Person": 93,
            "Place": 95,
            OTHER: 99,
            _WEIGHTED: 95,
            _MACRO: 90,
        },
        "On WikiNER, Rondeau and Su's (2016) NeuroCRF scores 89.28.",
    ),
}


class _Run(NamedTuple):
    # A label, a prediction, and the number of words that have both.
    cells: list[tuple[str, str, int]]
    curves: dict[str, list[tuple[float, float]]]

    @classmethod
    def of(cls, test: Sequence[Sentence], predictions: Iterable[list[str]]) -> _Run:
        cells = Counter[tuple[str, str]]()
        for sentence, found in zip(test, predictions, strict=True):
            cells.update(zip(sentence.labels, found, strict=True))
        return cls([(label, found, count) for (label, found), count in cells.items() if label], {})

    def confusion(self) -> Confusion:
        return Confusion((label, found) for label, found, count in self.cells for _ in range(count))


def reproduce(data: Path, output: Path, *, model: Path, quick: bool) -> str:
    settings = Settings(epochs=_QUICK_STEPS, glove_steps=_QUICK_STEPS) if quick else Settings()
    notebook = Notebook(output, {"quick": quick, "settings": settings._asdict()})
    blocks = [
        "# Silva et al. (2019)"
        + (", in quick mode: a check of the steps, whose scores mean nothing" * quick),
        "The data differ from the paper's, so its figures are only a rough guide. Scores count words.",
        "The default model has trained on SemCor and MASC, which flatters it in the first two tests.",
    ]
    for name, test in _TESTS.items():
        split = test.split(data)
        if quick:
            split = corpora.Split(split.training[:_QUICK_SENTENCES], split.test[: _QUICK_SENTENCES // 4])
        runs = _run(name, split, settings, notebook, _QUICK_STEPS if quick else _CRF_ITERATIONS)
        runs["Default model"] = _Run.of(split.test, test.default_labels(load(model), split.test))
        blocks += _report(name, test, split, runs, notebook)
    return notebook.report(blocks)


def _run(
    name: str, split: corpora.Split, settings: Settings, notebook: Notebook, iterations: int
) -> dict[str, _Run]:
    def bilstm(scratch: Path) -> _Run:
        folder = notebook.folder / "models" / name
        _, history = train_bilstm(split.training, folder, settings, checkpoints=scratch)
        documents = load(folder).label_many(sentence.text for sentence in split.test)
        curves = {
            curve: [(float(epoch), each.scores[curve]) for epoch, each in enumerate(history, 1)]
            for curve in history[0].scores
        }
        return _Run.of(split.test, map(_categories, documents))._replace(curves=curves)

    def crf(scratch: Path) -> _Run:
        train_crf(split.training, scratch / "model.crfsuite", iterations=iterations)
        return _Run.of(split.test, crf_labels(scratch / "model.crfsuite", split.test))

    return {
        "BiLSTM": notebook.result(f"{name}-bilstm", _Run, bilstm),
        "CRF": notebook.result(f"{name}-crf", _Run, crf),
    }


def _f1_scores(confusion: Confusion) -> dict[str, float]:
    return {name: counts.f1 for name, counts in confusion.by_class().items() if counts.labelled} | {
        _WEIGHTED: confusion.weighted_f1,
        _MACRO: Confusion(confusion.cells.elements(), background=[OTHER]).macro_f1,
        "Accuracy": confusion.accuracy,
    }


def _report(
    name: str, test: _Test, split: corpora.Split, runs: dict[str, _Run], notebook: Notebook
) -> Iterator[str]:
    sentences = split.training + split.test
    labels = Counter(label for sentence in sentences for label in sentence.labels if label)
    yield f"## {test.title}"
    sizes = [
        len(split.training),
        len(split.test),
        len({w for each in sentences for w in each.words}),
        labels.total(),
    ]
    yield table(
        ["Training sentences", "Test sentences", "Vocabulary", "Labelled words", "Other, %"],
        [[*(f"{size:,}" for size in sizes), 100 * labels[OTHER] / labels.total()]],
    )
    confusions = {model: run.confusion() for model, run in runs.items()}
    scores = [_f1_scores(confusion) for confusion in confusions.values()]
    rows = [[row, test.published.get(row, ""), *(each[row] for each in scores)] for row in scores[0]]
    yield f"{table(['F1', 'Paper', *runs], rows)}\n\n{test.comparison}".strip()
    for model in ("BiLSTM", "CRF"):
        confusion = confusions[model]
        yield f"### {model}"
        heading, *by_class, _ = confusion.rows()
        yield table(heading, by_class)
        classes = confusion.classes
        matrix = [[label, *(confusion.cells[label, found] for found in classes)] for label in classes]
        yield table(["labelled \\ predicted", *classes], matrix)
        yield notebook.picture(
            f"{name}-{model.lower()}-confusion", confusion_picture(confusion, f"{model}, {name}")
        )
    curves = runs["BiLSTM"].curves
    yield "### The BiLSTM's accuracy"
    epochs = zip(*curves.values(), strict=True)
    yield table(
        ["epoch", *curves], [[epoch, *(y for _, y in points)] for epoch, points in enumerate(epochs, 1)]
    )
    yield notebook.picture(
        f"{name}-accuracy", curves_picture(curves, f"BiLSTM, {name}", "epoch", "accuracy, %")
    )
