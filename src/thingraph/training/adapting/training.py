"""`thingraph.train`. It checks what it can before importing torch, and never leaves half a model."""

import shutil
from collections.abc import Collection, Iterable
from importlib.util import find_spec
from pathlib import Path

from thingraph.annotations.files import FilePath, as_paths, read_labelled
from thingraph.errors import InputError, ModelError, ThingraphError
from thingraph.evaluation.evaluating import fitted
from thingraph.extraction.model_folder import CONFIG_FILE, DEFAULT_MODEL, paper_architecture
from thingraph.training.adapting.outcome import Outcome
from thingraph.writing.saving import whole_output, workspace

_CARD_FILE = "README.md"
_CARD = """# An adapted thingraph model

`thingraph train` made this model from another and from {files}. Use it with `--model`, or with
`thingraph.load`. The licence of the model that it started from applies to it too.

```
{summary}```
"""


def train(
    files: FilePath | Iterable[FilePath],
    output: FilePath,
    *,
    model: FilePath | None = None,
    symmetric: Collection[str] = (),
    epochs: int | None = None,
    seed: int = 1,
    jobs: int | None = None,
    overwrite: bool = False,
    skip_faults: bool = False,
    architecture: str | None = None,
    vectors: FilePath | None = None,
) -> Outcome | None:
    """Adapts a model, by default the one in this package, and writes it to the folder `output`.

    Interrupted adapting goes on when it is started again. With `architecture` a paper's model is trained from
    nothing instead, and there is no outcome to return.
    """
    paths, folder, start = as_paths(files), Path(output), Path(model or DEFAULT_MODEL)
    if missing := [name for name in ("torch", "onnx", "onnxscript", "safetensors") if not find_spec(name)]:
        raise ThingraphError(f'training needs {missing[0]}: pip install ".[train]"')
    if architecture and (model or symmetric):
        raise InputError(f"{architecture} is trained from nothing, and takes no --model or --symmetric")
    if vectors and not architecture:
        raise InputError("--vectors goes with --architecture sacnn-deprnn")
    if paper := paper_architecture(start):
        raise ModelError(f"{start}: a {paper} model cannot be adapted")
    _check_output(folder, overwrite)
    outcome = None
    with whole_output(folder, inputs=[*paths, DEFAULT_MODEL]) as draft:
        if architecture:
            from thingraph.training.papers.architectures import train_architecture

            vectors = Path(vectors) if vectors else None
            train_architecture(
                architecture,
                paths,
                draft,
                vectors=vectors,
                seed=seed,
                epochs=epochs,
                jobs=jobs,
                skip_faults=skip_faults,
            )
        else:
            labelled = fitted(read_labelled(paths, skip_faults=skip_faults))
            if not any(r.document.entities or r.document.words for file in labelled for r in file.records):
                raise InputError(f"{', '.join(map(str, paths))}: nothing is labelled")
            from thingraph.training.adapting.adapting import Settings, adapt

            symmetric = [symmetric] if isinstance(symmetric, str) else symmetric
            settings = Settings(start, symmetric, epochs, seed)
            outcome = adapt(labelled, draft, settings, work=workspace(folder), jobs=jobs)
            card = _CARD.format(files=", ".join(path.name for path in paths), summary=outcome.summary())
            (draft / _CARD_FILE).write_text(card, encoding="utf-8")
        _check_output(folder, overwrite)
        _make_way(folder.resolve(), draft)
    return outcome


def _check_output(folder: Path, overwrite: bool) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not ((folder / CONFIG_FILE).is_file() and any(folder.glob("*.onnx"))):
        raise ThingraphError(f"{folder}: exists and is no model folder; name a new or empty one")
    if not overwrite:
        raise ThingraphError(f"{folder}: holds a model; name another folder, or replace it with --overwrite")


def _make_way(folder: Path, draft: Path) -> None:
    """An old model leaves in one step, so that none is ever half replaced. The folder's other files stay."""
    if folder.is_dir() and any(folder.iterdir()):
        new = [path.name for path in draft.iterdir()]
        shutil.copytree(
            folder, draft, True, lambda parent, _: new if Path(parent) == folder else [], dirs_exist_ok=True
        )
        shutil.rmtree(old := workspace(folder) / "old", ignore_errors=True)
        folder.rename(old)
