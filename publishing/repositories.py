"""Writes the folder that each kind of Hub repository holds."""

from pathlib import Path
from shutil import copyfile, copytree, ignore_patterns

from .. import METRIC_PATH
from ..conversation.onnx_backend import GRAPH_FILE
from ..conversation.tracker import Tracker
from ..processing.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_SPACE_FILES = ("app.py", "README.md", "requirements.txt")
_SPACE_FOLDERS = ("configuration", "conversation", "examples", "modeling_dast", "processing", "spaces_demo", "tracking")
_SPACE_MODULES = ("__init__.py", "remote_code.py", "corpora/__init__.py", "corpora/messages.py")


def write_checkpoint(tracker: Tracker, folder: Path) -> None:
    """With this release's code and card, and with the ONNX graph if the model was exported."""
    tracker.model.save_checkpoint(folder, tracker.processor, tracker.model.fits_float16)
    if (graph := Path(tracker.model.name_or_path, GRAPH_FILE)).is_file():
        copyfile(graph, folder / GRAPH_FILE)


def write_space(tracker: Tracker, folder: Path) -> None:
    """The page, with the parts of the package that it needs, and `tracker` as the bundled model."""
    package = folder / "dast"
    for name in _SPACE_FOLDERS:
        copytree(_PACKAGE / name, package / name, ignore=ignore_patterns("__pycache__", *_SPACE_FILES))
    for name in _SPACE_MODULES:
        (package / name).parent.mkdir(exist_ok=True)
        copyfile(_PACKAGE / name, package / name)
    for name in _SPACE_FILES:
        copyfile(_PACKAGE / "spaces_demo" / name, folder / name)
    tracker.save_pretrained(package / "pretrained", tracker.model.fits_float16)


def write_metric(repo_id: str, folder: Path) -> None:
    script = Path(METRIC_PATH)
    copytree(script.parent, folder, ignore=ignore_patterns("__pycache__", "__init__.py"), dirs_exist_ok=True)
    # `evaluate.load` looks for a script that is named after the repository.
    named = folder / f"{repo_id.rpartition('/')[2]}.py"
    if named.name != script.name and (named.exists() or "." in named.stem):
        raise InputError(f'{repo_id}: a metric cannot load under the name "{named.stem}". Try "{script.stem}".')
    copyfile(script, named)
