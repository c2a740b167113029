"""The scorer and its `evaluate` metric. The folder imports nothing from dast, so it can be uploaded alone."""
