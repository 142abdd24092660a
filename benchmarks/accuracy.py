"""Prints the tables of docs/accuracy.md, and draws its reliability plot.

python benchmarks/accuracy.py --data DIR [--model DIR] [--plot FILE] [PART...]
"""

import argparse
import json
import logging
import tempfile
from pathlib import Path

from msgspec.structs import replace

import thingraph
from thingraph.annotations.files import LabelledFile, read_labelled
from thingraph.annotations.records import Record
from thingraph.evaluation.evaluating import fitted, score
from thingraph.evaluation.facts import reliability
from thingraph.evaluation.metrics import Counts
from thingraph.evaluation.pictures import curves_picture
from thingraph.extraction.extractor import DEFAULT_THRESHOLD
from thingraph.reading.decoding import read_text
from thingraph.training.corpora.catalogue import SOURCES, load_corpus


def row(title, counts):
    print(
        f"| {title} | {counts.precision:.1f} | {counts.recall:.1f} | {counts.f1:.1f} | {counts.labelled:,} |"
    )


def known(section):
    scores = section.scores()
    return scores.get("all known", scores["all"])


def lower_cased(file):
    """Text in which that would move offsets is left out."""
    records = [each for each in file.records if len(each.document.text.lower()) == len(each.document.text)]
    return file._replace(
        records=[replace(r, document=replace(r.document, text=r.document.text.lower())) for r in records]
    )


class Benchmark:
    def __init__(self, data, model, plot):
        self.data, self.model, self.plot = data, model, plot

    def files(self, pattern):
        return fitted(read_labelled(sorted(self.data.glob(pattern)), skip_faults=True))

    def held_out(self, name):
        examples = load_corpus(SOURCES[name], self.data).development
        return [LabelledFile.of(Path(), [Record(each.document, "") for each in examples])]

    def scored(self, files, threshold=DEFAULT_THRESHOLD):
        return score(files, thingraph.load(self.model, threshold=threshold))

    def names(self):
        crossner = self.files("crossner/*-dev.txt")
        for file in crossner:
            row(f"CrossNER {file.path.stem}", known(self.scored([file]).sections["names"]))
        for title, files in (("CrossNER", crossner), ("UNER-EWT", self.files("uner-ewt/test.iob2"))):
            row(title, known(self.scored(files).sections["names"]))
            row(f"{title}, lower-cased", known(self.scored([*map(lower_cased, files)]).sections["names"]))

    def types(self):
        print("Few-NERD, held out:", self.scored(self.held_out("fewnerd")).sections["types"].figures)

    def trees(self):
        print("UD EWT:", self.scored(self.files("ud-ewt/test.*")).sections["tree"].figures)
        sections = self.scored(self.files("gum/test.*")).sections
        print("GUM:", sections["tree"].figures)
        for kind, counts in sections["coreference"].scores().items():
            row(f"GUM coreference, {kind}", counts)

    def semeval(self):
        sections = self.scored(self.files("semeval2010/TEST_FILE_FULL.TXT")).sections
        print("SemEval:", sections["marked pairs"].figures)

    def knowledgenet(self):
        lines = read_text(self.data / "knowledgenet/folds1-4.jsonl.gz").strip().split("\n")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "fold4.jsonl")
            path.write_text("\n".join(each for each in lines if json.loads(each)["fold"] == 4), "utf-8")
            files = fitted(read_labelled(path, skip_faults=True))
        for name, counts in self.scored(files).sections["relations"].scores().items():
            row(f"KnowledgeNet, {name}", counts)

    def prose(self):
        files = self.held_out("judged")
        for threshold in (DEFAULT_THRESHOLD, 0.7, 0.9):
            row(f"Judged prose at {threshold}", known(self.scored(files, threshold).sections["relations"]))

    def facts(self):
        sets = {"Re-DocRED": self.files("docred/redocred-report.*"), "passages": self.held_out("written")}
        curves = {}
        for title, files in sets.items():
            for threshold in sorted({0.3, DEFAULT_THRESHOLD, 0.7, 0.9}):
                evaluation = self.scored(files, threshold)
                section = evaluation.sections["relations"]
                # Re-DocRED labels every inferred ancestor of a place, and seldom these others.
                apart = ("containedInPlace", "location", "homeLocation") * (title == "Re-DocRED")
                scores = section.confusion.by_class()
                scores = {name: counts for name, counts in scores.items() if name not in section.lacking}
                judged = [counts for name, counts in scores.items() if name not in apart]
                row(f"{title} at {threshold}", Counts.total(judged))
                for name, counts in scores.items() if threshold == DEFAULT_THRESHOLD else ():
                    row(f"  {name}", counts)
                if title not in curves:
                    bins = reliability(each for each in evaluation.verdicts if each.predicate not in apart)
                    curves[title] = [(round(b.mean_score, 2), round(b.share_right, 2)) for b in bins]
                    print("score, and share that is right:", curves[title], [each.facts for each in bins])
        if self.plot:
            curves["ideal"] = [(0.3, 0.3), (1.0, 1.0)]
            self.plot.write_text(curves_picture(curves, "How often facts are right", "score", "share right"))


PARTS = ("names", "types", "trees", "semeval", "knowledgenet", "prose", "facts")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--plot", type=Path, help="an SVG file to write")
    arguments = parser.parse_args()
    logging.getLogger("thingraph").setLevel(logging.CRITICAL)
    benchmark = Benchmark(arguments.data, arguments.model, arguments.plot)
    for part in arguments.parts or PARTS:
        getattr(benchmark, part)()
