"""An evaluation as text, as JSON, and as a page with confusion matrices."""

import json
from collections.abc import Iterator, Sequence
from html import escape

from thingraph.evaluation.confusion import score_rows
from thingraph.evaluation.evaluating import Evaluation
from thingraph.evaluation.facts import Bin, reliability
from thingraph.evaluation.pictures import confusion_picture, curves_picture
from thingraph.evaluation.sections import Section
from thingraph.writing.characters import terminal_text
from thingraph.writing.columns import aligned

_PAGE_OPENING = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>thingraph evaluation</title>
<style>
body { font: 15px/1.4 sans-serif; margin: 2em; color: #111; background: white }
table { border-collapse: collapse; margin: 1em 0 }
th, td { padding: .2em .7em; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top }
summary { cursor: pointer }
</style>
<h1>Evaluation</h1>"""


def as_text(evaluation: Evaluation, *, mistakes: int = 0) -> str:
    """The score tables, each with its first few mistakes."""
    blocks = []
    for task, section in evaluation.sections.items():
        lines = [*aligned(score_rows(task, section.scores())), *map(terminal_text, _footnotes(section))]
        if shown := section.mistakes[:mistakes]:
            lines.append(f"\nMistakes, {len(shown)} of {len(section.mistakes)}:")
        for each in shown:
            verdict = f"{each.place}: {each.subject}: labelled {each.labelled}, predicted {each.predicted}"
            lines += [f"  {terminal_text(verdict)}", f"    {terminal_text(each.sentence)}"]
        blocks.append("\n".join(lines))
    if mistakes and evaluation.verdicts:
        blocks.append("\n".join(aligned(_reliability_rows(reliability(evaluation.verdicts)))))
    return "\n\n".join(blocks) + "\n"


def as_json(evaluation: Evaluation) -> str:
    content: dict[str, object] = {
        task: {
            "scores": {
                name: {"precision": each.precision, "recall": each.recall, "f1": each.f1, **each._asdict()}
                for name, each in section.scores().items()
            },
            "figures": section.figures,
            "lacking": sorted(section.lacking),
        }
        for task, section in evaluation.sections.items()
    }
    if evaluation.verdicts:
        content["reliability"] = [each._asdict() for each in reliability(evaluation.verdicts)]
    return json.dumps(content, indent=2) + "\n"


def as_page(evaluation: Evaluation) -> str:
    parts = [_PAGE_OPENING]
    for task, section in evaluation.sections.items():
        mistakes = [[m.place, m.subject, m.labelled, m.predicted, m.sentence] for m in section.mistakes]
        parts += [
            f"<h2>{task.capitalize()}</h2>",
            _table(score_rows("class", section.scores())),
            *(f"<p>{escape(line)}</p>" for line in _footnotes(section)),
            confusion_picture(section.confusion, f"Confusion of {task}"),
            f"<details><summary>Mistakes: {len(mistakes)}</summary>",
            _table([["place", "words", "labelled", "predicted", "sentence"], *mistakes]),
            "</details>",
        ]
    if bins := reliability(evaluation.verdicts):
        parts += ["<h2>Reliability</h2>", _table(_reliability_rows(bins)), reliability_picture(bins)]
    return "\n".join([*parts, "</html>\n"])


def reliability_picture(bins: Sequence[Bin]) -> str:
    series = {
        "measured": [(each.mean_score, each.share_right) for each in bins],
        "ideal": [(0.0, 0.0), (1.0, 1.0)],
    }
    return curves_picture(series, "How often facts are right", "score", "share that is right")


def _footnotes(section: Section) -> Iterator[str]:
    yield from (f"{name}: {value:.1f}" for name, value in section.figures.items())
    if section.lacking:
        yield f"The model lacks {', '.join(sorted(section.lacking))}."


def _reliability_rows(bins: Sequence[Bin]) -> list[list[str]]:
    return [["score from", "facts", "mean score", "share right"]] + [
        [f"{each.lowest:.1f}", str(each.facts), f"{each.mean_score:.2f}", f"{each.share_right:.2f}"]
        for each in bins
    ]


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = [
        "<tr>" + "".join(f"<{tag}>{escape(terminal_text(cell))}</{tag}>" for cell in row) + "</tr>"
        for tag, row in zip(["th"] + ["td"] * len(rows), rows, strict=False)
    ]
    return "\n".join(["<table>", *lines, "</table>"])
