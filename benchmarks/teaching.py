"""Measures what `thingraph train` learns, how long it takes, and what the model forgets meanwhile.

python benchmarks/teaching.py DATA WORK predicates|types|curve|kept [NAME...]
"""

import argparse
import json
import random
import resource
import subprocess
import time
from pathlib import Path

from msgspec.structs import replace

import thingraph
from thingraph.annotations.files import LabelledFile, read_labelled
from thingraph.annotations.records import Record
from thingraph.evaluation.evaluating import score
from thingraph.evaluation.metrics import Counts
from thingraph.evaluation.pictures import curves_picture

FEWREL, CORE = ["fewrel/val_wiki.json.gz"], ["core/train.json.gz", "core/test.json.gz"]
# Each predicate with its label and its files. The last three served to choose the settings of training.
PREDICATES = {
    "crosses": ("P177", FEWREL),
    "constellation": ("P59", FEWREL),
    "tradedOn": ("traded_on", CORE),
    "productOf": ("product_or_service_of", CORE),
    "nextToWater": ("P206", FEWREL),
    "position": ("P413", FEWREL),
    "shareholderOf": ("shareholder_of", CORE),
}
SENTENCES, ONE_IN, CURVE_SIZES, TEST_SENTENCES = 900, 5, (20, 50, 200, 1000), 500
OLD_LABELS = {
    "names, CrossNER": ("crossner/*-dev.txt", "names"),
    "names, UNER-EWT": ("uner-ewt/test.iob2", "names"),
    "marked pairs, SemEval": ("semeval2010/TEST_FILE_FULL.TXT", "marked pairs"),
    "facts, Re-DocRED": ("docred/redocred-report.json.gz", "relations"),
    "tree, UD EWT": ("ud-ewt/test.conllu.gz", "tree"),
    "coreference, GUM": ("gum/test.conllu.gz", "coreference"),
}


def split(data, name, size):
    """Sentences to train and to test on. A fifth have the predicate, and no fact's subject is in both."""
    label, files = PREDICATES[name]
    documents = {}
    for file in read_labelled(data / each for each in files):
        for document in (record.document for record in file.records):
            facts = tuple(replace(r, predicate=name) for r in document.relations if r.predicate == label)
            # CORE often marks "It" or "the company" where the sentence does not say who that is.
            is_named = all(is_name(each.mentions[0]) for each in document.entities)
            if (is_named or files is FEWREL) and (facts or document.text not in documents):
                documents[document.text] = replace(document, relations=facts)
    shuffled = random.Random(0).sample(list(documents.values()), len(documents))
    having, others = ([each for each in shuffled if bool(each.relations) == has] for has in (True, False))
    count = min(TEST_SENTENCES // ONE_IN, len(having) // 4)
    test = having[:count] + others[: count * (ONE_IN - 1)]
    subjects = {subject.name for document in test for subject, _, _ in document.facts()}
    having, others = (
        [each for each in part if subjects.isdisjoint(entity.name for entity in each.entities)]
        for part in (having[count:], others[count * (ONE_IN - 1) :])
    )
    having = having[: size // ONE_IN]
    return having + others[: size - len(having)], test


def is_name(mention):
    return mention.kind == "name" and not mention.text.removeprefix("The ").islower()


def train(file, folder):
    """A model that is there already is scored as it is."""
    if not folder.exists():
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(["thingraph", "train", file, "-o", folder], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        busy = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"{folder.name}: {time.perf_counter() - start:.0f} s, {busy:.0f} s of processor time")
    return thingraph.load(folder)


def fact_scores(test, extractor):
    """With every unlabelled fact as wrong, and with only the marked pair of each sentence judged."""
    files = (
        LabelledFile.of(Path(), [Record(each, "", is_pair) for each in test]) for is_pair in (False, True)
    )
    return [score([file], extractor).sections["relations"].confusion.total for file in files]


def predicate_f1(data, work, name, size):
    training, test = split(data, name, size)
    thingraph.write(training, file := work / f"{name}-{size}.jsonl")
    strict, marked = fact_scores(test, train(file, file.with_suffix("")))
    print(
        f"{name}, {sum(len(each.relations) for each in training)} facts in {len(training)} sentences: "
        f"{described(strict)}; on marked pairs only, {marked.f1:.1f}"
    )
    return strict.f1


def type_counts(path, extractor):
    """Exact spans with exact labels, as spaCy scores them."""

    def spans(documents):
        return {
            (number, mention.start, mention.end, entity.type.lower())
            for number, document in enumerate(documents)
            for entity in document.entities
            for mention in entity.mentions
            if mention.kind == "name" or document in labelled
        }

    documents = [record.document for record in read_labelled(path)[0].records]
    labelled = set(documents)
    gold, predicted = spans(documents), spans(extractor.extract_many(each.text for each in documents))
    return Counts.of(gold, predicted)


def described(counts):
    parts = f"precision {counts.precision:.1f}, recall {counts.recall:.1f}, of {counts.labelled}"
    return f"F1 {counts.f1:.1f} ({parts})"


def predicates(data, work, names):
    for name in names or list(PREDICATES)[:-3]:
        predicate_f1(data, work, name, SENTENCES)


def types(data, work, names):
    for name in names or ["science"]:
        extractor = train(data / f"crossner/{name}-train.txt", work / name)
        print(f"{name}: {described(type_counts(data / f'crossner/{name}-dev.txt', extractor))}")


def curve(data, work, names):
    series = {
        name: [(size, predicate_f1(data, work, name, size)) for size in CURVE_SIZES]
        for name in names or ["crosses"]
    }
    picture = curves_picture(
        series, "A new predicate", "labelled sentences, a fifth with it", "F1", log_x=True
    )
    (work / "curve.svg").write_text(picture)


def old_score(data, title, extractor):
    pattern, task = OLD_LABELS[title]
    section = thingraph.evaluate(sorted(data.glob(pattern)), extractor).sections[task]
    scores = section.scores()
    return next(iter(section.figures.values()), scores.get("all known", scores["all"]).f1)


def kept(data, work, names):
    """The old labels under the package's model, and under the named ones in the work folder."""
    for name in names or ["built-in"]:
        extractor = thingraph.load(None if name == "built-in" else work / name)
        figures = {title: round(old_score(data, title, extractor), 1) for title in OLD_LABELS}
        print(name, json.dumps(figures))


def main():
    measures = {each.__name__: each for each in (predicates, types, curve, kept)}
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("work", type=Path, help="where training files and models are kept")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("names", nargs="*", help="predicates, CrossNER domains or models")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    measures[arguments.measure](arguments.data, arguments.work, arguments.names)


if __name__ == "__main__":
    main()
