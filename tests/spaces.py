"""Starts a Space's folder as the Hub does, on the loopback address."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager


@contextmanager
def started_space(folder, environment, *python_options):
    """Gives the page's address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = environment | {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
    with subprocess.Popen([sys.executable, *python_options, "app.py"], cwd=folder, env=environment) as server:
        try:
            for _ in range(1500):
                assert server.poll() is None, "app.py stopped"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()
