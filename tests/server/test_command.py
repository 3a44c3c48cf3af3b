import json
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from topicboost.cli import run


@pytest.fixture
def server(model_file, request):
    """A running `topicboost serve`, and its port. The parameter is code that shortens a wait."""
    script = f"""
from topicboost.cli import main
from topicboost.server import reading, running
{getattr(request, "param", "")}
main()
"""
    command = [sys.executable, "-c", script, "serve", model_file, "--port", "0", "--max-body", "2000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            announcement = next(line for line in process.stderr if line.startswith("Serving"))
            yield process, int(re.search(r"http://127\.0\.0\.1:(\d+)", announcement)[1])
        finally:
            process.kill()


def begin(port, headers):
    connection = socket.create_connection(("127.0.0.1", port), timeout=30)
    connection.sendall(f"POST /predict HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n".encode())
    return connection


def test_many_clients_and_careless_ones(server, model, texts):
    process, port = server
    with begin(port, "Content-Length: 5000") as connection:  # refused before any of the body is sent
        assert b" 413 " in connection.recv(4096)
    with begin(port, "Transfer-Encoding: chunked") as connection:  # and before this one ends
        connection.sendall((b"400\r\n" + b" " * 0x400 + b"\r\n") * 2)
        assert b" 413 " in connection.recv(4096)
    begin(port, "Content-Length: 50").close()

    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30)
    with client, ThreadPoolExecutor(32) as pool:
        replies = pool.map(lambda text: client.post("/predict", json={"texts": [text]}).json(), texts)
        found = [tuple(reply["predictions"][0].values())[:2] for reply in replies]
    assert found == [answer[:2] for answer in model.answer(texts)]

    process.send_signal(signal.SIGINT)
    assert (process.wait(30), process.stderr.read()) == (0, "Stopped.\n")


def test_a_request_under_way_is_finished_before_stopping(server):
    process, port = server
    body = json.dumps({"texts": ["my invoice"]}).encode()
    with begin(port, f"Content-Length: {len(body)}\r\nExpect: 100-continue") as connection:
        assert b" 100 " in connection.recv(4096)
        process.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        connection.sendall(body)
        assert b'"predicted": "billing"' in connection.makefile("rb").read()
    assert (process.wait(30), process.stderr.read()) == (0, "Stopped.\n")


@pytest.mark.parametrize("server", ["reading.STALL_SECONDS = 0.2"], indirect=True)
def test_a_stalled_body_and_a_foreign_page_are_refused(server):
    _, port = server
    with begin(port, "Content-Length: 50") as connection:
        connection.sendall(b'{"texts"')
        assert b" 408 " in connection.makefile("rb").read()  # Reading ends only if the server hangs up.
    with begin(port, "Content-Length: 0\r\nOrigin: https://other.example") as connection:
        assert b" 403 " in connection.recv(4096)


@pytest.mark.parametrize(
    ("server", "signals"),
    [("running.GRACE_SECONDS = 0.2", [signal.SIGHUP]), ("", [signal.SIGINT, signal.SIGINT])],
    indirect=["server"],
)
def test_stopping_during_a_stalled_request_is_quiet(server, signals):
    process, port = server
    with begin(port, "Content-Length: 50\r\nExpect: 100-continue") as connection:
        assert b" 100 " in connection.recv(4096)
        for stop in signals:
            process.send_signal(stop)
            time.sleep(0.3)
        assert (process.wait(30), process.stderr.read()) == (0, "Stopped.\n")


def test_a_port_in_use_is_one_message(model_file, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", str(model_file), "--port", str(taken.getsockname()[1])]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "already in use" in message and "--port" in message


@pytest.mark.parametrize(("option", "message"), [(["--port", "70000"], "65535"), (["--host", " "], "empty")])
def test_bad_addresses(model_file, capsys, option, message):
    assert run(["serve", str(model_file), *option]) == 1
    assert message in capsys.readouterr().err


def test_without_the_extra(model_file):
    script = (
        "import sys; sys.modules.update(fastapi=None, uvicorn=None); import topicboost.cli as c; c.main()"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, "serve", model_file], capture_output=True, text=True
    )
    (message,) = result.stderr.splitlines()
    assert result.returncode == 1 and message.endswith('pip install ".[serve]"')
