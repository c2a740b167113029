"""Stands in for an environment without dast: run `python -S` with the folder as PYTHONPATH."""

from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def only_packages(folder, *requirements):
    """Fills a folder with links to these packages and what they require, and to nothing else."""
    folder.mkdir()
    pending, seen = list(map(Requirement, requirements)), set()
    while pending:
        wanted = pending.pop()
        if (key := (canonicalize_name(wanted.name), *wanted.extras)) in seen:
            continue
        seen.add(key)
        distribution = metadata.distribution(wanted.name)
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(distribution.locate_file(top))
        for needed in map(Requirement, distribution.requires or []):
            if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)):
                pending.append(needed)
    return folder
