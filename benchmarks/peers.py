"""Runs a peer as a command that reads and writes JSON Lines: peers.py spacy|bert FILE CORES."""

import json
import sys


def spacy_names(texts, cores):
    import spacy

    # Small batches are spaCy's fastest on articles, and let every process have some.
    for document in spacy.load("en_core_web_sm").pipe(texts, n_process=cores, batch_size=32):
        yield [(name.start_char, name.end_char, name.label_) for name in document.ents]


def bert_names(texts, cores):
    import torch
    from transformers import pipeline

    torch.set_num_threads(cores)
    tagger = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="simple", stride=0)
    for text in texts:
        yield [(name["start"], name["end"], name["entity_group"]) for name in tagger(text)]


if __name__ == "__main__":
    peer, path, cores = sys.argv[1:]
    with open(path, encoding="utf-8") as lines:  # noqa: PTH123
        texts = (json.loads(line)["text"] for line in lines)
        for names in {"spacy": spacy_names, "bert": bert_names}[peer](texts, int(cores)):
            print(json.dumps(names))
