"""What a run of adapting added, and how well the new model does."""

from typing import NamedTuple

from thingraph.evaluation.evaluating import Evaluation
from thingraph.evaluation.report import as_text
from thingraph.ontology.predicates import Predicate
from thingraph.writing.columns import aligned


class Outcome(NamedTuple):
    # Each new type with its category.
    types: dict[str, str]
    predicates: tuple[Predicate, ...]
    # Both are of the int8 model: on the user's held-out texts, and against the old model's answers.
    held_out: Evaluation
    kept: Evaluation

    def summary(self) -> str:
        tables: list[list[tuple[str, ...]]] = []
        if self.types:
            tables.append([("new type", "category"), *self.types.items()])
        if self.predicates:
            rows = [
                (
                    each.name + " (symmetric)" * each.symmetric,
                    ", ".join(each.subjects),
                    ", ".join(each.objects),
                )
                for each in self.predicates
            ]
            tables.append([("new predicate", "subjects", "objects"), *rows])
        agreement = ", ".join(f"{task} {section.f1:.1f}" for task, section in self.kept.sections.items())
        return "\n\n".join(
            [
                *("\n".join(aligned(table)) for table in tables),
                f"On held-out texts:\n\n{as_text(self.held_out).rstrip()}"
                if self.held_out.sections
                else "There were too few labelled texts to hold any out and score them.",
                f"Agreement with the old model on other text (F1): {agreement}\n",
            ]
        )
