"""Tran et al., Tables 1 to 4. Every row is a variant of one model, and is scored as exported."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

from thingraph.annotations.semeval import read_semeval
from thingraph.arrays import Floats
from thingraph.evaluation.confusion import Confusion
from thingraph.evaluation.metrics import semeval_f1
from thingraph.evaluation.pictures import confusion_picture, curves_picture
from thingraph.extraction.loading import load
from thingraph.extraction.model_folder import read_config
from thingraph.papers.pair_inputs import Variant
from thingraph.papers.relations import RelationClassifier, marked_trees
from thingraph.papers.trees import MarkedTree
from thingraph.reading.decoding import read_text
from thingraph.training.papers.notebook import Notebook, table
from thingraph.training.papers.tran.lesson import Settings, train_sacnn_deprnn
from thingraph.training.papers.tran.stanford import read_stanford_trees
from thingraph.training.papers.vectors import read_vectors


class _Row(NamedTuple):
    variant: Variant
    published: float
    seeds: int = 1
    trees: str = "default"


# In the order in which they run.
_ROWS = {
    "combined": _Row(Variant(), 85.8, seeds=3),
    "sacnn": _Row(Variant(path=False), 85.1, seeds=3),
    "deprnn": _Row(Variant(segments=()), 83.8, seeds=3),
    "stanford": _Row(Variant(), 85.8, trees="stanford"),
    "no-positions": _Row(Variant(path=False, tree_positions=False), 83.9),
    "no-tags": _Row(Variant(path=False, entity_tags=False), 84.5),
    "sentence": _Row(Variant(path=False, segments=("sentence",)), 83.5),
    "middle": _Row(Variant(path=False, segments=("middle",)), 84.1),
}
# The paper finds each row better than the one above it.
_TABLES = {
    "Table 1: features of the SACNN": {
        "no-positions": "WE, ETF",
        "no-tags": "WE, TPF",
        "sacnn": "WE, ETF, TPF",
    },
    "Table 2: segment attention": {
        "sentence": "CNN, original sentence",
        "middle": "CNN, middle segment",
        "sacnn": "SACNN, three segments",
    },
    "Table 3: the combined model": {"deprnn": "DepRNN", "sacnn": "SACNN", "combined": "Combined"},
}
_PUBLISHED = (
    ("SVM (Rink and Harabagiu, 2010)", "rich features", 82.2),
    ("BLSTM + attention (Zhou et al., 2016)", "WE, ETF", 84.0),
    ("PECNN (Yang et al., 2016)", "WE, DT, TPF, POS, NER, WordNet", 84.6),
    ("CNN + BLSTM (Wang et al., 2017)", "WE, DT, PF, POS, GR, NER, WordNet", 84.7),
    ("SR-BRCNN (Wen, 2017)", "WE, DT, POS, NER, WordNet", 85.1),
    ("CNN + BLSTM (Zhang et al., 2018)", "WE, PF", 83.7),
    ("Tran et al. (2019)", "WE, DT, TPF, ETF", 85.8),
)
_FILES = {"train": "TRAIN_FILE.TXT", "test": "TEST_FILE_FULL.TXT"}
_QUICK_PAIRS, _QUICK_EPOCHS = 320, 2


class _Run(NamedTuple):
    predictions: list[str]
    validation_f1: list[float]


def reproduce(data: Path, output: Path, *, model: Path, vectors: Path | None, quick: bool) -> str:
    """`model` parses the sentences. Without `vectors`, every word starts from a random one."""
    count, base = (_QUICK_PAIRS, Settings(epochs=_QUICK_EPOCHS)) if quick else (None, Settings())
    files = {split: data / "semeval2010" / name for split, name in _FILES.items()}
    pairs = {split: list(read_semeval(read_text(path), str(path)))[:count] for split, path in files.items()}
    labels = {split: [pair.label or "Other" for pair in pairs[split]] for split in pairs}
    inputs = {"vectors": vectors and vectors.name, "parser": read_config(model).checksums}
    notebook = Notebook(output, {"pairs": count, "settings": base._asdict(), **inputs})
    default_model = load(model)

    @cache
    def trees(source: str, split: str) -> list[MarkedTree]:
        if source == "stanford":
            return list(read_stanford_trees(data / "semeval2010" / "stanford-parses", split))[:count]
        return list(marked_trees(pairs[split], default_model))

    @cache
    def known(source: str) -> dict[str, Floats]:
        words = {word for tree in trees(source, "train") for word in tree.words}
        return read_vectors(vectors, words) if vectors else {}

    def run(name: str, seed: int, scratch: Path) -> _Run:
        row = _ROWS[name]
        folder = output / "models" / f"{name}-{seed}" if name == "combined" else scratch / "model"
        examples = list(zip(trees(row.trees, "train"), labels["train"], strict=True))
        settings = base._replace(variant=row.variant, seed=seed)
        _, history = train_sacnn_deprnn(examples, known(row.trees), folder, settings, checkpoints=scratch)
        explanations = RelationClassifier(folder, default_model).explain_trees(trees(row.trees, "test"))
        return _Run([each.label for each in explanations], [each.score for each in history])

    runs = {
        name: [
            notebook.result(f"{name}-{seed}", _Run, partial(run, name, seed))
            for seed in range(1 if quick else row.seeds)
        ]
        for name, row in _ROWS.items()
    }
    default_f1 = semeval_f1(labels["test"], list(default_model.relate_many(pairs["test"])))
    title = "# Tran et al. (2019)" + (
        ", in quick mode: a check of the steps, whose scores mean nothing" * quick
    )
    return notebook.report([title, *_report(runs, labels["test"], default_f1, notebook)])


def _report(
    runs: dict[str, list[_Run]], labels: list[str], default_f1: float, notebook: Notebook
) -> Iterator[str]:
    scores = {name: [semeval_f1(labels, run.predictions) for run in each] for name, each in runs.items()}
    shown = {
        name: f"{mean(f1):.1f}"
        + (f" ± {stdev(f1):.1f} ({', '.join(f'{x:.1f}' for x in f1)})" if f1[1:] else "")
        for name, f1 in scores.items()
    }
    yield f"The official F1 on {len(labels):,} test sentences. With seeds: mean ± standard deviation."
    for title, rows in _TABLES.items():
        yield f"## {title}"
        yield table(
            ["Model", "Paper", "Ours"], [(rows[name], _ROWS[name].published, shown[name]) for name in rows]
        )
        for worse, better in pairwise(rows):
            gain = round(mean(scores[better]) - mean(scores[worse]), 1)
            claimed = _ROWS[better].published - _ROWS[worse].published
            verdict = "" if gain > 0 else " This does not repeat."
            yield f"{rows[worse]} → {rows[better]}: {gain:+.1f} here, {claimed:+.1f} in the paper.{verdict}"
    yield "## Table 4: other models"
    ours = [
        ("Ours, trees of the default model", "WE, DT, TPF, ETF", shown["combined"]),
        ("Ours, Stanford trees", "WE, DT, TPF, ETF", shown["stanford"]),
        ("The default model", "a pretrained encoder", default_f1),
    ]
    yield table(["Model", "Features", "F1"], [*_PUBLISHED, *ours])
    yield "## The combined model, first seed"
    confusion = Confusion(zip(labels, runs["combined"][0].predictions, strict=True), background=["Other"])
    heading, *by_label = confusion.rows("label")
    yield table(heading, by_label)
    yield notebook.picture("confusion", confusion_picture(confusion, "The combined model on the test set"))
    curves = {name: list(enumerate(each[0].validation_f1, 1)) for name, each in runs.items()}
    yield notebook.picture("curves", curves_picture(curves, "F1 on the validation split", "epoch", "F1"))
