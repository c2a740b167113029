"""The step from a turn to a state. Live chat, prediction, validation and the pipeline all go through it."""

# Registration imports this package's modules, so it has to finish before any of them starts.
from .. import modeling_dast  # noqa: F401
