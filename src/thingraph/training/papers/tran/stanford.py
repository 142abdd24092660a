"""Reads the Stanford Parser's trees of SemEval's sentences, as Tian et al. (2021) published them."""

from collections.abc import Iterator
from pathlib import Path

from thingraph.papers.trees import MarkedTree
from thingraph.reading.decoding import read_text

_MARKS = ("<e1>", "</e1>", "<e2>", "</e2>")


def read_stanford_trees(folder: Path, split: str) -> Iterator[MarkedTree]:
    """In the order of SemEval's own file."""
    lines = read_text(folder / f"{split}.txt.gz").strip().split("\n")
    blocks = read_text(folder / f"{split}.txt.dep.gz").strip().split("\n\n")
    for line, block in zip(lines, blocks, strict=True):
        words: list[str] = []
        edges = {}
        for token in line.split("\t")[3].split():
            if token in _MARKS:
                edges[token] = len(words)
            else:
                words.append(token)
        heads, dependencies = [0] * len(words), ["dep"] * len(words)
        for head, dependent, name in map(str.split, block.split("\n")):
            heads[int(dependent) - 1] = (int(head) or int(dependent)) - 1
            dependencies[int(dependent) - 1] = name
        first, second = (range(edges[f"<e{end}>"], edges[f"</e{end}>"]) for end in "12")
        yield MarkedTree(words, heads, dependencies, first, second)
