from types import SimpleNamespace

import pytest
from corpus import documents, write_csv

from topicboost.cli import run


@pytest.fixture
def topicboost(capsys):
    """Run a command in this process. Unless it `fails`, it must succeed."""

    def call(*arguments, fails=False):
        status = run(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        return SimpleNamespace(out=out, err=err)

    return call


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    texts, labels = documents()
    return write_csv(
        tmp_path_factory.mktemp("cli") / "data.csv",
        ["id", "Remark", "Kind"],
        zip(range(120), texts, labels, strict=True),
    )


@pytest.fixture(scope="package")
def new_data(data):
    """Like `data`, with other texts."""
    return write_csv(
        data.with_name("new.csv"), ["id", "Remark", "Kind"], zip(range(120), *documents(seed=1), strict=True)
    )


@pytest.fixture(scope="package")
def model(data):
    path = data.with_name("model.topicboost")
    assert run(["train", str(data), "-o", str(path)]) == 0
    return path
