"""What Tran et al.'s two parts add to the default model.

python benchmarks/ablation.py --data DIR [--model DIR] [--steps N]

Four new pair heads learn side by side on the frozen encoder, and are scored on development data.
"""

import argparse
import copy
import tempfile
from pathlib import Path

import torch

from thingraph.extraction.extractor import Extractor
from thingraph.extraction.findings import Finder
from thingraph.extraction.model_folder import DEFAULT_MODEL, TOKENIZER_FILE, read_config
from thingraph.extraction.pieces import Speller
from thingraph.extraction.runtime import Int8Network
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training import losses
from thingraph.training.adapting.networks import restored
from thingraph.training.batches import Batches, Drawable
from thingraph.training.corpora.catalogue import SOURCES, load_corpus
from thingraph.training.development import development_scores
from thingraph.training.guesses import guess_mentions
from thingraph.training.loop import Schedule, autocast, train
from thingraph.training.network.joint import float_finder
from thingraph.training.network.pair_head import PairHead

LEFT_OUT = {
    "both": (),
    "segments only": ("path",),
    "path only": ("segments",),
    "neither": ("segments", "path"),
}
RATE, BATCH_WORDS = 3e-3, 1000


def pair_head(config, left_out):
    torch.manual_seed(0)
    head = PairHead(config.architecture, predicate_count=len(config.predicates))
    for part in left_out:
        for parameter in head.get_submodule(part).parameters():
            parameter.requires_grad_(False).zero_()
    return head


class Lesson:
    def __init__(self, model, batches):
        self.model, self.batches = model.requires_grad_(False), batches
        self.network = torch.nn.ModuleList(pair_head(model.config, parts) for parts in LEFT_OUT.values())
        self.optimizer = torch.optim.AdamW(self.network.parameters(), fused=True)

    def prepare(self, progress):
        self.optimizer.param_groups[0]["lr"] = RATE * min(20 * progress, 1 - progress)

    def variants(self):
        for name, head in zip(LEFT_OUT, self.network, strict=True):
            model = copy.copy(self.model)
            model._modules = model._modules | {"pair_head": head, "marked_reader": None}
            yield name, model

    def losses(self, batch):
        with autocast(self.model.device):
            words, parts = self.model.encode(batch.pieces), {}
        for name, model in self.variants():
            parts[name] = sum(
                losses.label_losses(losses.run_heads(model, words, batch.pieces, batch), batch).values()
            )
        return parts

    def assess(self):
        return {}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL)
    parser.add_argument("--steps", type=int, default=700)
    arguments = parser.parse_args()
    config, folder = read_config(arguments.model), arguments.model
    vocabulary = Vocabulary(config.types, config.predicates)
    speller = Speller(folder / TOKENIZER_FILE)
    corpora = {
        name: load_corpus(SOURCES[name], arguments.data) for name in ("written", "semeval", "redocred")
    }
    examples = [example for corpus in corpora.values() for example in corpus.training]
    guesses = guess_mentions(Finder(Int8Network(folder, config.architecture), speller, vocabulary), examples)
    batches = Batches(
        [Drawable(example, 1, False, rows) for example, rows in zip(examples, guesses, strict=True)],
        speller=speller,
        teacher_speller=None,
        vocabulary=vocabulary,
        batch_words=BATCH_WORDS,
        seed="ablation",
    )
    lesson = Lesson(restored(folder, vocabulary), batches)
    with tempfile.TemporaryDirectory() as scratch:
        train(lesson, Schedule(arguments.steps, 0), checkpoint=Path(scratch, "heads.pt"), seed=1)
    for name, model in lesson.variants():
        scores = development_scores(Extractor(float_finder(model, speller), jobs=1), corpora)
        print(name, {title: round(value, 1) for title, value in scores.items() if "names" not in title})


if __name__ == "__main__":
    main()
