import os
import subprocess
import sys
from functools import cache

import pytest

# No test may reach the network. One thread is fastest for tiny models, and makes their results repeatable.
os.environ |= {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """Gives the folder of a tiny random "bert" or "roberta"."""
    from tiny import save_encoder

    return cache(lambda family="bert": save_encoder(family, tmp_path_factory.mktemp(family)))


@pytest.fixture(scope="session")
def checkpoint(encoder, tmp_path_factory):
    """Gives the folder of a tracker that has learnt the sample dialogues by heart."""
    from tiny import overfit

    trained = cache(lambda kind, family: overfit(kind, encoder(family), tmp_path_factory.mktemp(kind)))
    return lambda kind="stream-dst", family="bert": trained(kind, family)


@pytest.fixture(params=["stream-dst", "da-dst", "sm-dst"])
def kind(request):
    return request.param


@pytest.fixture
def tracker(checkpoint, kind):
    """Each of the three trackers in turn."""
    import dast

    return dast.load(checkpoint(kind))


@pytest.fixture(scope="session")
def bundled():
    import dast

    return dast.load()


@pytest.fixture
def dast_command(monkeypatch, capsys):
    """Runs `dast` in this process, and gives what `subprocess.run` would."""
    from io import BytesIO, TextIOWrapper

    from dast.cli.app import main

    def run(*arguments, stdin=b""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["dast", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", TextIOWrapper(BytesIO(stdin)))
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        status = ending.value.code
        return subprocess.CompletedProcess(
            arguments, *((1, out, err + status) if isinstance(status, str) else (status, out, err))
        )

    return run
