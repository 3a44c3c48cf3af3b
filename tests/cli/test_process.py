"""What only a real process shows: pipes, signals, full disks and read-only installs."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from corpus import documents, write_csv

import topicboost as package

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}


def start(*arguments, **settings):
    return subprocess.Popen([sys.executable, "-m", "topicboost", *map(str, arguments)], **PIPES, **settings)


def test_a_pipe_is_answered_line_by_line(model):
    with start("predict", model) as process:
        process.stdin.write("the rocket is in orbit\n")
        process.stdin.flush()
        assert "predicted" in process.stdout.readline()
        assert ",space," in process.stdout.readline()
        assert ",garden," in process.communicate("a rose and a tulip\n", timeout=60)[0]


def test_standard_input_reads_like_the_file(data, model, tmp_path):
    content = data.read_text(encoding="utf-8")
    start("train", "-", "-o", tmp_path / "model").communicate(content, timeout=60)
    assert (tmp_path / "model").read_bytes() == model.read_bytes()
    assert start("topics", "-").communicate(content, timeout=60)[0].startswith("#0 ")


def test_a_closed_pipe_ends_quietly(model, tmp_path):
    (tmp_path / "lines.txt").write_text("rocket orbit\n" * 50_000)
    with start("predict", model, tmp_path / "lines.txt") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(60) == 141
        assert "Error" not in process.stderr.read()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_leaves_the_old_model(how, tmp_path):
    path = write_csv(tmp_path / "data.csv", ["text", "label"], zip(*documents(3000, length=60), strict=True))
    (tmp_path / "model").write_text("old")
    with start("train", path, "-o", tmp_path / "model", "--topics", 2000) as process:
        assert any("labels:" in line for line in process.stderr)
        process.send_signal(how)
        assert process.wait(60) in (130, -signal.SIGKILL)
        assert "Traceback" not in process.stderr.read()
    assert (tmp_path / "model").read_text() == "old"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_part_file(how, model, tmp_path):
    default = partial(signal.signal, how, signal.SIG_DFL)
    with start("predict", model, "-o", tmp_path / "out.csv", preexec_fn=default) as process:
        process.stdin.write("the rocket is in orbit\n")
        process.stdin.flush()
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.05)
        process.send_signal(how)
        assert process.wait(60) == 128 + how
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_model_is_saved_though_standard_error_is_closed(from_the_start, data, model, tmp_path):
    close = partial(os.close, 2) if from_the_start else None
    with start("train", data, "-o", tmp_path / "model", preexec_fn=close) as process:
        process.stderr.close()
        assert (process.stdout.read(), process.wait(60)) == ("", 0)
    assert (tmp_path / "model").read_bytes() == model.read_bytes()


def test_redirected_output_is_utf_8(model):
    with start("explain", model, "rocket 火箭", env={**os.environ, "PYTHONIOENCODING": "cp1252"}) as process:
        assert "火箭" in process.communicate(timeout=60)[0]


def test_a_full_disk_leaves_the_old_model(data, model, tmp_path):
    (tmp_path / "model").write_text("old")
    limit = (1000, 1000)
    with start(
        "train",
        data,
        "-o",
        tmp_path / "model",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    ) as process:
        assert "Error: Cannot write" in process.communicate(timeout=60)[1]
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("model", "old")]


def test_it_runs_with_nowhere_to_cache_and_opens_no_socket(data, tmp_path):
    """A file stands where each cache folder would go, which stops even a user who may write anywhere."""
    shutil.copytree(
        Path(package.__file__).parent, tmp_path / "topicboost", ignore=shutil.ignore_patterns("__pycache__")
    )
    for module in list(tmp_path.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    script = (
        "import os, sys\n"
        "forbidden = ('socket.connect', 'socket.getaddrinfo')\n"
        "sys.addaudithook(lambda event, _: event in forbidden and os._exit(9))\n"
        "from topicboost.cli import main; main()"
    )
    environment = {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path), "PATH": os.environ["PATH"]}
    done = subprocess.run(
        [sys.executable, "-c", script, "train", data, "-o", "model"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Compiling" in done.stderr
    assert not list(tmp_path.rglob("*.nbi"))
