import socket
import sys
from urllib.request import urlopen

import gradio
import pytest


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def test_demo_serves_on_loopback_whatever_the_environment_says(dast_command, checkpoint, listener, monkeypatch):
    port, served = listener.getsockname()[1], []
    listener.close()

    def look_and_stop(page):
        try:
            with urlopen(page.local_url) as response:
                served.append((page.server.config.host, page.analytics_enabled, response.status))
        finally:
            page.close()

    monkeypatch.setattr("gradio.http_server.LOCALHOST_NAME", "localhost")  # Read from GRADIO_SERVER_NAME.
    monkeypatch.setattr(gradio.Blocks, "block_thread", look_and_stop)
    result = dast_command("demo", "--model", checkpoint(), "--port", port)
    assert served == [("127.0.0.1", False, 200)]
    assert f"http://127.0.0.1:{port}" in result.stdout


def test_busy_port_is_named(dast_command, checkpoint, listener):
    port = listener.getsockname()[1]
    result = dast_command("demo", "--model", checkpoint(), "--port", port)
    assert result.returncode == 1
    assert f"error: cannot listen on port {port}" in result.stderr


def test_missing_gradio_says_how_to_install_it(dast_command, monkeypatch):
    monkeypatch.setitem(sys.modules, "gradio", None)
    result = dast_command("demo")
    assert result.returncode == 1
    assert 'pip install ".[demo]"' in result.stderr
