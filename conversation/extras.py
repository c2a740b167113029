"""Says which optional dependencies are missing, before an import fails on them."""

from importlib.util import find_spec

from ..processing.errors import InputError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(f'{purpose} needs {" and ".join(missing)}. In a clone of dast, run: pip install ".[{extra}]"')
