import pytest
from label_server import NAMES, unlabelled_file

from topicboost import LabellingProject


@pytest.fixture
def data(tmp_path):
    return unlabelled_file(tmp_path)[0]


@pytest.fixture
def truth(tmp_path, data):
    return unlabelled_file(tmp_path)[1]


@pytest.fixture
def project(data):
    with LabellingProject(data, categories=NAMES) as opened:
        yield opened
