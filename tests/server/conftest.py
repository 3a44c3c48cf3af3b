from pathlib import Path

import pytest

from topicboost import load, read
from topicboost.cli import run

EXAMPLE = Path(__file__).parents[2] / "examples" / "tickets.csv"


@pytest.fixture(scope="package")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("server") / "tickets.topicboost"
    assert run(["train", str(EXAMPLE), "-o", str(path)]) == 0
    return path


@pytest.fixture(scope="package")
def model(model_file):
    return load(model_file)


@pytest.fixture(scope="package")
def texts():
    return read(EXAMPLE).texts["text"]
